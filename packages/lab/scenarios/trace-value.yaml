description: 'What a program prints.'
prompt: 'Which number does main.js print?'
files:
  main.js: |
    let total = 0;
    for (const n of [1, 2, 3, 4]) if (n % 2 === 0) total += n;
    console.log(total);
schema:
  type: object
  required: [printed]
  properties:
    printed: { type: integer }
answer:
  printed: 6
