/** The ways in which a value may be printed: line by line, escaped for JSON, by `util.inspect` or for a URL, or in base64. */
export function listPrintedForms(value: string): string[] {
  return [
    ...value.split(/[\r\n]+/).map((line) => line.trim()),
    JSON.stringify(value).slice(1, -1),
    value.replace(/\\/g, '\\\\'),
    value.replace(/[\\']/g, '\\$&'),
    encodeURIComponent(value.toWellFormed()),
    Buffer.from(value).toString('base64').replace(/=+$/, ''),
  ];
}
