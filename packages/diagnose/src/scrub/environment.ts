import { listPrintedForms } from './forms';
import { isSecretName } from './secret-names';
import { type Finder, REDACTED } from './span';

export type Environment = Record<string, string | undefined>;

/** Shorter values (`1`, `true`, `test`) occur in ordinary text too often to be replaced everywhere. */
const SHORTEST = 6;

/** The values of the secret-named variables, also as escaped for JSON or a URL, or in base64. */
export function listNeedles(env: Environment): string[] {
  const needles = new Set<string>();
  for (const name of Object.keys(env)) {
    if (!isSecretName(name)) continue;
    const value = env[name]?.trim() ?? '';
    if (!isSearchable(value) || /^\/[a-z]+\/[\w./-]*$/i.test(value)) continue;
    for (const form of listPrintedForms(value).filter(isSearchable)) needles.add(form);
  }
  return [...needles];
}

export function makeNeedleFinder(needles: readonly string[]): Finder {
  return (text, spans) => {
    for (const needle of needles) {
      for (let start = text.indexOf(needle); start >= 0; start = text.indexOf(needle, start + needle.length))
        spans.push({ start, end: start + needle.length });
    }
  };
}

function isSearchable(value: string): boolean {
  return (
    value.length >= SHORTEST && !REDACTED.includes(value) && !/^(?:undefined|(?:en|dis)abled)$/.test(value)
  );
}
