// Decides which values of `.env` files are scrubbed.
import { listDotenvValues } from '#disk';
import { listPrintedForms } from './forms';
import { addKnownValue, PREFIX_LENGTH } from './known-values';
import { isSecretName } from './secret-names';
import { REDACTED } from './span';
import { createWordTest } from './workspace-words';

/** Shorter values occur in ordinary text too often, and are scrubbed only if they are known to be secrets. */
const SHORTEST = 6;
const PLAIN_WORD = /^([a-z]{1,11}|\d{1,11})$/i;
const URL_PASSWORD = /:\/\/[^\s:/@]*:([^\s/]+)@/;

/** Words of settings and of tools' messages. With one of them scrubbed, a tool's output could not be read. */
const COMMON_WORDS = new Set(
  `true false null none undefined enabled disabled default always never strict
  development production staging preview testing test local sandbox localhost 127.0.0.1 0.0.0.0
  error errors warning warnings verbose silent debug failed passed skipped success succeeded pretty console stdout stderr
  static stream dynamic public private internal server client browser module commonjs string number
  memory master origin latest password secret token example`.split(/\s+/),
);

/** A large workspace is searched for at most a tenth of the time. */
const QUICK_SEARCH_MS = 50;
const PAUSE_PER_SEARCH = 10;

const nextSearchAt = new Map<string, number>();
const variableNames = new Set<string>();

/** From now on every scrubber of this process knows the values that the workspace's `.env` files have now. */
export function noteDotenv(workspace: string): void {
  const startedAt = readClockMs();
  if (startedAt < (nextSearchAt.get(workspace) ?? 0)) return;
  const isWorkspaceWord = createWordTest(workspace);
  for (const [name, value] of listDotenvValues(workspace)) {
    variableNames.add(name);
    noteValue(value.trim(), isSecretName(name), isWorkspaceWord);
    const password = URL_PASSWORD.exec(value)?.[1];
    if (password && !password.startsWith('$')) noteValue(password, true, isWorkspaceWord);
  }
  const searchMs = readClockMs() - startedAt;
  if (searchMs > QUICK_SEARCH_MS) nextSearchAt.set(workspace, startedAt + searchMs * PAUSE_PER_SEARCH);
}

/** Whether a `.env` file that has been noted sets this variable. */
export function isSetByDotenv(name: string): boolean {
  return variableNames.has(name);
}

function noteValue(value: string, isCredential: boolean, isWorkspaceWord: (value: string) => boolean): void {
  const shortest = isCredential ? PREFIX_LENGTH : SHORTEST;
  const mayBeSecret = (text: string) =>
    text.length >= shortest && !COMMON_WORDS.has(text.toLowerCase()) && !REDACTED.includes(text);
  // A bare reference is how code, too, names a variable.
  if (!mayBeSecret(value) || /^\$(\{\w+\}|[A-Z_][A-Z\d_]*)$/.test(value)) return;

  for (const text of new Set(listPrintedForms(value).filter(mayBeSecret))) {
    const matchesInWords = text.length >= SHORTEST && (isCredential || !PLAIN_WORD.test(text));
    addKnownValue({ text, matchesInWords, isCredential, isPublic: () => isWorkspaceWord(value) });
  }
}

/** The first use of `performance` loads eleven modules of Node, which every event of a hook would pay for. */
function readClockMs(): number {
  return process.uptime() * 1000;
}
