/** A program and its arguments, as it would be started without launchers. */
export interface Call {
  /** A program's base name. */
  program: string;
  /** The program as it was written. */
  path: string;
  args: string[];
  /** The name of the package script, where a package manager runs one. */
  script?: string;
  /** The folders that launchers move to, in order. */
  folders: string[];
  /** The workspace packages that a package manager is told to work in; `*` for all. */
  packages: string[];
}

/** Programs that only start another: the words that name them, and their flags that take a value. */
const LAUNCHERS: [name: RegExp, valued: RegExp][] = [
  [/^(?:npx|pnpx|bunx) /, /^(?:-p|--package)$/],
  [
    /^(?:uvx|(?:uv|poetry|pipenv|pdm|hatch|rye|pipx|conda) run|bundle exec) /,
    /^(?:-[pn]|--(?:with|from|python|extra|group|project|package|directory|env-file))$/,
  ],
  [/^(?:env|cross-env|time|command(?! -[vV])|exec|nohup|stdbuf|xvfb-run|corepack) /, /^-[uC]$/],
  [/^(?:sudo|nice) /, /^-[ugn]$/],
  [/^timeout /, /^-[sk]$/],
  [/^(?:python[\d.]*|py|coverage run) -m /, /^$/],
];
const MANAGERS = /^(?:npm|pnpm|yarn|bun)$/;
const MANAGER_COMMANDS =
  /^(?:install|i|ci|add|remove|rm|uninstall|update|up|upgrade|audit|outdated|publish|pack|link|ls|list|view|info|why|init|create|config|version|dedupe|prune|rebuild|cache)$/;
/** `pnpm jest` runs the program where there is no script of that name. */
const BINARIES = /^(?:nx|jest|vitest|tsc|tsgo|eslint|prettier|biome|vite|mocha|playwright|turbo|tsx)$/;
const FOLDER_FLAG = /^(?:-C|--prefix|--dir|--cwd|--directory)$/;

export function unwrap(words: string[]): Call {
  const call: Call = { program: '', path: '', args: words, folders: [], packages: [] };
  for (let depth = 0; depth < 10; depth++) {
    const start = call.args.findIndex((word) => !/^[A-Za-z_]\w*=/.test(word));
    [call.path = '', ...call.args] = start < 0 ? [] : call.args.slice(start);
    call.program = baseName(call.path);
    if (!(MANAGERS.test(call.program) ? leaveManager(call) : leaveLauncher(call))) break;
  }
  if (/^(?:git|make)$/.test(call.program)) takeLeadingFlags(call, /^-[Cc]$/, /^(?:-[Ccs]|--no-pager)$/);
  return call;
}

function leaveLauncher(call: Call): boolean {
  const head = `${[call.program, ...call.args.slice(0, 2)].join(' ')} `;
  for (const [name, valued] of LAUNCHERS) {
    const length = name.exec(head)?.[0].trim().split(' ').length;
    if (length === undefined || call.args.length < length) continue;
    call.args = call.args.slice(length - 1);
    takeLeadingFlags(call, valued);
    if (call.program === 'timeout') call.args.shift();
    return true;
  }
  return false;
}

/** Leaves `args` at the launched program and returns true, or else at the script's or manager's own arguments. */
function leaveManager(call: Call): boolean {
  const separator = call.args.includes('--') ? call.args.indexOf('--') : call.args.length;
  const own: string[] = [];
  for (let index = 0; index < separator; index++) {
    const word = call.args[index] ?? '';
    const [flag = '', value] = word.split('=');
    // Only npm reads its own flags after the name of the script.
    if (call.program !== 'npm' && own.some((name) => !/^(?:run|exec|dlx|-.*)$/.test(name))) own.push(word);
    else if (FOLDER_FLAG.test(flag)) call.folders.push(value ?? call.args[++index] ?? '');
    else if (
      /^(?:--workspace|workspace|--filter|-F)$/.test(flag) ||
      (flag === '-w' && call.program === 'npm')
    )
      call.packages.push(value ?? call.args[++index] ?? '');
    else if (/^(?:-r|--recursive|--workspaces|-ws)$/.test(flag)) call.packages.push('*');
    else if (own.length > 0 || !/^(?:-[sw]|--silent|--if-present|--parallel|--stream)$/.test(flag))
      own.push(word);
  }
  call.args = [...own, ...call.args.slice(separator + 1)];
  const [first = '', ...rest] = call.args;
  if (/^(?:exec|dlx|x)$/.test(first)) {
    call.args = rest;
    takeLeadingFlags(call, /^(?:-p|--package)$/);
    return true;
  }
  if (call.program !== 'npm' && BINARIES.test(first)) return true;
  if (/^run(?:-script)?$/.test(first)) {
    call.args = rest;
    takeLeadingFlags(call, /^$/);
    call.script = call.args.shift();
  } else if (/^\w/.test(first) && !MANAGER_COMMANDS.test(first)) {
    call.script = first === 't' ? 'test' : first;
    call.args = rest;
  }
  return false;
}

function takeLeadingFlags(call: Call, valued: RegExp, taken = /^-/): void {
  let index = 0;
  for (let flag; taken.test((flag = call.args[index] ?? '')); index++) {
    if (!valued.test(flag)) continue;
    index++;
    if (FOLDER_FLAG.test(flag)) call.folders.push(call.args[index] ?? '');
  }
  call.args = call.args.slice(index);
}

function baseName(path: string): string {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return name.replace(/(?<=.)@[^@]*$|\.(?:exe|cmd)$/, '').replace(/^(python|pip)[\d.]+$/, '$1');
}
