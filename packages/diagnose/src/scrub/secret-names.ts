const set = (words: string) => new Set(words.split(' '));

const SECRET_ENDING =
  /(?:password|passwd|passphrase|secret|token|credentials?|authorization|(?:api|access|secret|private)key)$/;
/** Ordinary words on their own (`PWD`, `# pass 3`), secrets as the end of a variable's name. */
const SECRET_IN_VARIABLES = set('pass pwd pat auth key dsn cookie');
const SECRET_KEYS = set(
  'api access secret private signing encryption master license licence client account auth app session ssh ' +
    'deploy admin service subscription consumer hmac jwt shared',
);
const PUBLIC_KEYS = set(
  'cache public publishable primary foreign sort partition hash storage idempotency lookup',
);
const PUBLIC_TOKENS = set('page next continuation cancel cancellation eos bos pad unk sep per first last');
const PREDICATES = set('is has use no skip require requires show allow with need needs ask');
/** A hook asks about every variable, and would compile the patterns below for these alone. */
const IN_EVERY_SHELL = set('PWD OLDPWD');
const QUALIFIERS = set('base value string b64 base64 prod production staging dev old new');

/** Whether a variable, key, header or flag of this name holds a secret: `DB_PASS` does, `maxTokens` does not. */
export function isSecretName(name: string): boolean {
  if (name.length > 100 || IN_EVERY_SHELL.has(name)) return false;
  if (!/pass|pwd|secret|token|key|cred|auth|cookie|pat(?!h)|dsn/i.test(name)) return false;
  const words = name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);
  while (words.length > 1 && isQualifier(words.at(-1) ?? '')) words.pop();
  const last = (words.at(-1) ?? '').replace(/\d{1,4}$/, '');
  const previous = words.at(-2) ?? '';

  if (words.length > 1 && PREDICATES.has(words[0] ?? '')) return false;
  if (last === 'token') return !PUBLIC_TOKENS.has(previous);
  if (SECRET_ENDING.test(last) || /^(?:_auth|(?:set-)?cookie)$/i.test(name)) return true;
  if (last === 'key' && SECRET_KEYS.has(previous)) return true;
  if (last === 'key' && PUBLIC_KEYS.has(previous)) return false;
  if (/^(?:pass|pwd)$/.test(last) && /^(?:db|smtp|admin|user|mysql|redis|root)$/.test(previous)) return true;
  return words.length > 1 && SECRET_IN_VARIABLES.has(last) && /^[A-Z\d_]+$/.test(name);
}

function isQualifier(word: string): boolean {
  return QUALIFIERS.has(word) || /^\d+$/.test(word);
}
