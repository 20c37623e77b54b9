description: 'Whether a change breaks its callers.'
prompt: 'By semantic versioning, which kind of release does change.diff need?'
files:
  change.diff: |
    --- a/index.js
    +++ b/index.js
     exports.parse = parse;
    -exports.format = format;
schema:
  type: object
  required: [release]
  properties:
    release: { enum: [patch, minor, major] }
answer:
  release: 'major'
