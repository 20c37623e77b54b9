name: hasty
description: The same change by search and replace. It compiles, but slice takes an end where substr took a length.
tasks:
  - id: replace
    run: >-
      node -e "fs.writeFileSync('src/index.ts', fs.readFileSync('src/index.ts', 'utf8').replaceAll('.substr(', '.slice('))"
verify:
  - nx: test
