# yaml-language-server: $schema=schemas/workflow.json
name: docs
description: Checks the links in the manual, and that its example workflows and configurations are valid.
edits: false
tasks:
  - id: check
    run: node tools/check-docs.mjs
cache: false
