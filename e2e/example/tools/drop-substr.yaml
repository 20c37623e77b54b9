name: drop-substr
description: Replaces the deprecated String.prototype.substr with slice.
tasks:
  - id: codemod
    uses: ./drop-substr.ts
    with: { folder: src }
verify:
  - nx: [typecheck, lint, test]
