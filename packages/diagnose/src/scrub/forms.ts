/** What Node's `inspect`, Chai and Jest put a backslash before. */
const ESCAPED = [/\\/g, /[\\']/g, /'/g, /"/g];

/** The ways in which a value may be printed: line by line, escaped as a string or for a URL, or in base64. */
export function listPrintedForms(value: string): string[] {
  return [
    ...value.split(/[\r\n]+/).map((line) => line.trim()),
    JSON.stringify(value).slice(1, -1),
    ...ESCAPED.map((characters) => value.replace(characters, '\\$&')),
    encodeURIComponent(value.toWellFormed()),
    Buffer.from(value).toString('base64').replace(/=+$/, ''),
  ];
}
