# yaml-language-server: $schema=schemas/workflow.json
name: docs
description: Checks the links in the manual, its examples, and that its generated pages are current.
edits: false
tasks:
  - id: check
    run: node tools/check-docs.mjs
  - id: reference
    run: node tools/reference/main.mjs --check
cache: false
