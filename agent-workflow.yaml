# yaml-language-server: $schema=schemas/workflow.json
name: tidy
description: Applies ESLint's and Prettier's fixes, and keeps them if the code still builds and lints.
tasks:
  - id: eslint
    run: eslint --fix .
    exitCodes: [0, 1]
  - id: prettier
    run: prettier --write --log-level warn .
verify:
  - nx: [build, lint, format]
cache: false
