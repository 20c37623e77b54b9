// How the declarations of some names differ between two versions. Files move in a major version, so names are compared.
const CHARACTERS = 2500;
const MOST_LINES = 8;
const MOST_OF_A_SIDE = 4;
const DECLARATION_CHARACTERS = 400;

export function isTypes(path: string): boolean {
  return /\.d\.[cm]?ts$/.test(path) && !/(^|\/)(node_modules|ts\d\.\d)\//.test(path);
}

/** Lines that start with "-" are of the old version alone, and those with "+" of the new. */
export function compareDeclarations(
  old: ReadonlyMap<string, string>,
  now: ReadonlyMap<string, string>,
  names: readonly string[],
): string {
  let shown = '';
  for (const name of names) {
    const [before, after] = [old, now].map((files) => declarationsOf(name, files)) as [
      Set<string>,
      Set<string>,
    ];
    const only = (sign: string, these: Set<string>, those: Set<string>) =>
      [...these]
        .filter((one) => !those.has(one))
        .slice(0, MOST_OF_A_SIDE)
        .map((one) => `${sign} ${one}\n`);
    const lines = [...only('-', before, after), ...only('+', after, before)];
    for (const line of lines) if (shown.length + line.length <= CHARACTERS) shown += line;
  }
  return shown.trimEnd();
}

function declarationsOf(name: string, files: ReadonlyMap<string, string>): Set<string> {
  const word = name.replaceAll('$', '\\$');
  const start = new RegExp(
    `^[ \\t]*(?:(?:export|declare|default|abstract|readonly|static) )*(?:(?:function|class|interface|type|const|let|var|enum|namespace) ${word}(?![\\w$])|${word}\\??[(<:]).*`,
    'gm',
  );
  const found = new Set<string>();
  for (const [, text] of [...files].filter(([path, own]) => isTypes(path) && own.includes(name))) {
    for (const { index } of text.matchAll(start)) {
      const comment = /\/\*\*((?:(?!\/\*\*)[^])*)\*\/\s*$/.exec(
        text.slice(Math.max(0, index - 600), index),
      )?.[1];
      const advice = comment && /@deprecated.*/.exec(comment)?.[0];
      const whole = `${advice ? `/** ${advice.trim()} */ ` : ''}${signatureAt(text, index)}`;
      found.add(whole.replace(/\b(export |declare )/g, '').slice(0, DECLARATION_CHARACTERS));
    }
  }
  return found;
}

/** Up to the line that closes its round brackets. */
function signatureAt(text: string, index: number): string {
  let signature = '';
  for (const line of text.slice(index, index + 2000).split('\n', MOST_LINES)) {
    signature += ` ${line.trim()}`;
    if (signature.split('(').length <= signature.split(')').length) break;
  }
  return signature.trim();
}
