description: 'The place of an error in a log.'
prompt: 'In which file and on which line does build.log report an error, and not a warning?'
files:
  build.log: |
    src/cart.ts(3,7): warning TS6133: 'tax' is never read.
    src/price.ts(41,12): error TS2304: Cannot find name 'rate'.
schema:
  type: object
  required: [file, line]
  properties:
    file: { type: string }
    line: { type: integer }
answer:
  file: 'src/price.ts'
  line: 41
