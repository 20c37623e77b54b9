description: 'The cause of a failure.'
prompt: 'What kind of fault does ci.log show?'
files:
  ci.log: |
    > npm ci
    npm error code ENOTFOUND
    npm error getaddrinfo ENOTFOUND packages.example.com
schema:
  type: object
  required: [cause]
  properties:
    cause: { enum: [syntax, types, assertion, network] }
answer:
  cause: 'network'
