import { place } from '../output/places';
import { type Parser, success } from '../output/reader';

const UNFORMATTED = 'Code style issues found';

export const prettier: Parser = [
  {
    pattern: /^\[warn\] (?:(.*\.\w+)$|Code style issues found)/,
    read({ 1: first, input }, reader) {
      const lines = [input, ...reader.take((text) => text.startsWith('[warn] '), Infinity)].map((text) =>
        text.slice(7),
      );
      const closing = lines.find((text) => text.startsWith(UNFORMATTED));
      const checking =
        closing !== undefined || reader.category === 'format' || reader.previous === 'Checking formatting...';
      // `--check --write` lists the same files, and then says that it fixed them.
      if (!checking || lines.some((text) => text.startsWith('Code style issues fixed'))) return;
      const files = first ? lines.filter((text) => /\.\w+$/.test(text)) : [undefined];
      for (const file of files)
        reader.report({
          weight: 'error',
          category: 'format',
          file,
          message: `${UNFORMATTED}. Run Prettier with --write to fix.`,
          essence: UNFORMATTED,
        });
      if (closing) reader.total({ errors: Number(/ in (\d+) files/.exec(closing)?.[1] ?? 1) });
    },
  },
  {
    pattern: /^\[error\] (\S+): (\w*Error: .*) \((\d+):(\d+)\)$/,
    read([, file, message = '', line, column], reader) {
      reader.take((text) => /^\[error\] [ >\d]/.test(text));
      reader.report({ weight: 'error', category: 'format', ...place(file, line, column), message });
    },
  },
  success(/^All matched files use Prettier code style/),
];
