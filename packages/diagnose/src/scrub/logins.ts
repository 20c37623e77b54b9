import { type Finder, lineBefore, readAt } from './span';

const USER_INFO = /[^\s/?#"'`<>]{1,2000}@/y;
const SHORT_FLAG = / -(?:u ?|-user[ =]|p ?|a )/g;
const ARGUMENT = /"[^"\r\n]{1,400}"|'[^'\r\n]{1,400}'|[^\s"'\\-][^\s"'\\]{0,400}/y;

/** `-p` and `-u` mean other things to other programs, so each is secret only after these. */
const PROGRAMS: [flag: RegExp, program: RegExp][] = [
  [/^ (?:-u|--user)/, /\bcurl\b[^|;]*$/],
  [/^ -p$/, /\b(?:mysql\w*|mariadb|sshpass)\b[^|;&]*$/],
  [/^ -p $/, /\b(?:sshpass|(?:(?:docker|podman|registry|az) login|mongosh)\b[^|;&]*)$/],
  [/^ -a $/, /\bredis-cli\b[^|;&]*$/],
];

/** The password of `scheme://user:password@host`, or a token in the place of the user. */
export const findUrlPasswords: Finder = (text, spans) => {
  for (let index = text.indexOf('://'); index >= 0; index = text.indexOf('://', index + 3)) {
    const start = index + 3;
    const userInfo = readAt(USER_INFO, text, start).slice(0, -1);
    const colon = userInfo.indexOf(':');
    const secret = colon >= 0 ? /^[^${]/.test(userInfo.slice(colon + 1)) : /^[\w-]{20,}$/.test(userInfo);
    if (secret) spans.push({ start: start + colon + 1, end: start + userInfo.length });
  }
};

/** Passwords in short flags: `curl -u me:password`, `mysql -ppassword`. */
export const findLoginFlags: Finder = (text, spans) => {
  SHORT_FLAG.lastIndex = 0;
  for (let match; (match = SHORT_FLAG.exec(text));) {
    const { 0: flag, index } = match;
    const program = PROGRAMS.find(([pattern]) => pattern.test(flag))?.[1];
    if (!program?.test(lineBefore(text, index, 200))) continue;
    const from = index + flag.length;
    const argument = readAt(ARGUMENT, text, from);
    const quote = /^["']/.test(argument) ? 1 : 0;
    const skipped = flag.includes('-u') ? argument.indexOf(':') + 1 || argument.length : quote;
    const span = { start: from + skipped, end: from + argument.length - quote };
    if (span.start < span.end && text[span.start] !== '$') spans.push(span);
  }
};
