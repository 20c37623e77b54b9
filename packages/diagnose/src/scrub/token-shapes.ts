import { type Finder, readAt } from './span';

/** Each issuer's prefix, and what follows it. */
const SHAPES: [prefix: string, rest: RegExp][] = [
  ['gh[pousr]_', /[A-Za-z\d]{20,}/y],
  ['github_pat_', /\w{20,}/y],
  ['gl(?:pat|rt|dt)-', /[\w-]{20,}/y],
  ['npm_', /[A-Za-z\d]{30,}/y],
  ['pypi-', /AgE[\w-]{30,}/y],
  ['hf_', /[A-Za-z\d]{30,}/y],
  ['gsk_', /[A-Za-z\d]{30,}/y],
  ['xai-', /[A-Za-z\d]{30,}/y],
  ['sk-', /(?:ant|proj|or|svcacct|admin)-[\w-]{16,}|(?:[a-z]{2,8}-)?[A-Za-z\d]{20}[\w-]*/y],
  ['[sr]k_(?:live|test)_', /[A-Za-z\d]{16,}/y],
  ['whsec_', /[A-Za-z\d+/=]{20,}/y],
  ['xox[abeprs]-', /[\w-]{10,}/y],
  ['xapp-', /\d-[\w-]{10,}/y],
  ['A[KS]IA', /[A-Z\d]{16}(?![A-Za-z\d])/y],
  ['AIza', /[\w-]{30,}/y],
  ['ya29\\.', /[\w.-]{20,}/y],
  ['GOCSPX-', /[\w-]{20,}/y],
  ['SG\\.', /[\w-]{16,40}\.[\w-]{16,}/y],
  ['do[opr]_v1_', /[a-f\d]{40,}/y],
  ['dckr_pat_', /[\w-]{20,}/y],
  ['shp(?:at|ss|ca)_', /[a-f\d]{32}/y],
  ['hvs\\.', /[\w-]{24,}/y],
  ['AGE-SECRET-KEY-', /[A-Z\d]{40,}/y],
  ['eyJ', /[\w-]{8,1000}\.[\w-]{8,}\.[\w-]*/y],
];

/** Prefixes that introduce a secret and are not part of it. */
const INTRODUCTIONS: [prefix: string, rest: RegExp][] = [
  ['Bearer ', /(?=[\w.~+/-]{0,60}\d)[\w.~+/-]{12,}=*/y],
  ['slack\\.com/services/', /[\w/]{20,}/y],
  ['/api/webhooks/', /\d{10,30}\/[\w-]{30,}/y],
  ['(?:[?&]sig|-Signature)=', /[\w%+/=-]{16,}/y],
];

/** Made at the first prefix that is met. Most events of a hook have none. */
let rules: { prefix: RegExp; rest: RegExp; introduces: boolean }[] | undefined;
const ANY_PREFIX = new RegExp([...SHAPES, ...INTRODUCTIONS].map(([prefix]) => prefix).join('|'), 'g');
/** A token starts a word, or follows a colour code, `\n` in a JSON string, or a percent escape. */
const WORD_START = /(?:^|[^A-Za-z\d]|\[[\d;]*m|\\[nrt]|%[\dA-F]{2})$/;

/** Tokens that their issuers made recognisable. Entropy is no evidence: hashes and run ids have it too. */
export const findTokenShapes: Finder = (text, spans) => {
  ANY_PREFIX.lastIndex = 0;
  for (let match; (match = ANY_PREFIX.exec(text));) {
    const { 0: prefix, index } = match;
    rules ??= listRules();
    const rule = rules.find((candidate) => candidate.prefix.test(prefix));
    if (!rule) continue;
    if (!rule.introduces && !WORD_START.test(text.slice(Math.max(0, index - 24), index))) continue;
    const rest = readAt(rule.rest, text, index + prefix.length);
    if (!rest) continue;
    ANY_PREFIX.lastIndex += rest.length;
    spans.push({ start: rule.introduces ? index + prefix.length : index, end: ANY_PREFIX.lastIndex });
  }
};

function listRules() {
  return [...SHAPES, ...INTRODUCTIONS].map(([prefix, rest], index) => ({
    prefix: new RegExp(`^(?:${prefix})$`),
    rest,
    introduces: index >= SHAPES.length,
  }));
}
