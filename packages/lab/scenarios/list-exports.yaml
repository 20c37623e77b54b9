description: 'The exports of a module.'
prompt: 'List the names that lib.js exports, in the order of the alphabet.'
files:
  lib.js: |
    const helper = (n) => n + 1;
    exports.open = () => helper(1);
    exports.close = () => helper(2);
schema:
  type: object
  required: [names]
  properties:
    names: { type: array, items: { type: string } }
answer:
  names: ['close', 'open']
