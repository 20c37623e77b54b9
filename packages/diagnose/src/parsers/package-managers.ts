import { categoryOf } from '../command/programs';
import { stepsOf } from '../command/steps';
import { error, failure, ignore, type Parser, type Reader, success } from '../output/reader';

const NPM = /^npm (?:error|ERR!) ?/;
const NPM_DETAIL = /^(?:code|errno|syscall|path|workspace|location|signal|cwd) |^A complete log|^$/;
const NO_SCRIPT = /Missing script|Command ".*" not found|Couldn't find a script|Unknown command/;

/** npm, pnpm, yarn and pip. */
export const packageManagers: Parser = [
  {
    // The script that is about to run says what its output is about.
    pattern: /^[>$] ([a-z].{0,200})$/,
    read([, command = ''], reader) {
      const introduced = reader.start < 200 && reader.indent === 0;
      if (introduced) learnCategory(command.replace(/^\S+@\S+ /, 'npm run '), reader);
      return introduced;
    },
  },
  {
    pattern: NPM,
    read({ input }, reader) {
      const block = [input, ...reader.take((text) => NPM.test(text))].map((text) => text.replace(NPM, ''));
      const code = block.find((text) => /^code [A-Z]/.test(text))?.slice(5);
      const words = block.filter((text) => !NPM_DETAIL.test(text));
      const script = words.find((text) => text.startsWith('command sh -c '));
      if (script && reader.category !== 'install') learnCategory(script.slice(14), reader, true);
      if (
        words.length === 0 ||
        code === 'ELIFECYCLE' ||
        (/^(?:Lifecycle script|command )/.test(words[0] ?? '') && reader.category !== 'install')
      )
        return reader.report({ weight: 'outcome', message: words.slice(0, 3).join('\n') || input });
      const advice = words.findIndex((text) =>
        /^(?:Did you mean|To see a list|Usage:|Fix the upstream|\w+ In most cases)/.test(text),
      );
      const message = words.slice(0, advice > 0 ? Math.min(advice, 12) : 12).join('\n');
      const essence =
        code === 'ERESOLVE' ? words.filter((text) => /^(?:Found:|peer )/.test(text)).join('\n') : words[0];
      reader.report({
        weight: 'error',
        category: NO_SCRIPT.test(message) ? 'shell' : 'install',
        code,
        message,
        essence,
      });
    },
  },
  {
    pattern: /^(?:Error: |\[)?(ERR_PNPM_\w+)\]?\s*(.*)/,
    read([, code = '', inline], reader) {
      const block = inline ? [inline] : reader.takeIndented();
      const help = block.findIndex((text) => text.startsWith('help: '));
      const message =
        block
          .slice(0, help > 0 ? help : 6)
          .map((text) => text.replace(/^[×╰├│─▶ ]+/, ''))
          .join('\n') || code;
      if (/RECURSIVE_(?:RUN|EXEC)_FIRST_FAIL/.test(code) && !NO_SCRIPT.test(message)) return reader.fail();
      reader.report({
        weight: 'error',
        category: NO_SCRIPT.test(message) ? 'shell' : 'install',
        code,
        message,
      });
    },
  },
  failure(/^(?:\[?ELIFECYCLE\b|ERROR: ".+" exited with \d)/),
  error(/^(?:error Command ".*" not found|Usage Error: Couldn't find a script)/, 'shell'),
  error(
    /^(?:error (?:Couldn't find (?:any versions|package)|Your lockfile needs)|➤ YN00(?:01|09|18|28|35|82): )/,
    'install',
  ),
  {
    pattern:
      /^ERROR: ((?:Could not (?:find a version|install|open requirements|build)|No matching distribution|Cannot install|Failed building).*)/,
    read([, message = ''], reader) {
      reader.report({
        weight: 'error',
        category: 'install',
        message,
        essence: message.split(' (from versions')[0],
      });
    },
  },
  ignore(/^npm (?:warn|WARN|notice) /),
  success(/^(?:added \d+ packages?|up to date\b|Successfully installed )/),
];

function learnCategory(command: string, reader: Reader, onlyIfUnknown = false): void {
  const steps = stepsOf(command).filter(({ role }) => role === 'work');
  const category = steps.length === 1 && steps[0] ? categoryOf(steps[0]) : undefined;
  if (category && !(onlyIfUnknown && reader.category)) reader.category = category;
}
