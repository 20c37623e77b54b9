description: 'A value from a manifest.'
prompt: 'Which version of zod does package.json ask for?'
files:
  package.json: |
    {
      "version": "2.0.1",
      "dependencies": { "yaml": "2.9.1", "zod": "4.1.8" }
    }
schema:
  type: object
  required: [version]
  properties:
    version: { type: string }
answer:
  version: '4.1.8'
