import { isFrame, ownPlace, placeIn } from '../output/places';
import { type Parser, success } from '../output/reader';

/** esbuild, and Vite on Rollup or Rolldown. */
export const bundlers: Parser = [
  {
    pattern: /^[✘X▲] \[(ERROR|WARNING)\] (.*)/,
    read([, severity, message = ''], reader) {
      const found = placeIn(reader.takeIndented()[0] ?? '');
      reader.report({
        weight: severity === 'ERROR' ? 'error' : 'warning',
        category: 'build',
        ...found,
        message,
      });
    },
  },
  {
    pattern: /^error during build:$/,
    read(_, reader) {
      reader.take((text) => /(?:Build|Transform) failed with \d+ errors?:$/.test(text), 1);
      const [first] = reader.take(() => true, 1);
      if (!first) return reader.fail('build');
      const rest = reader.take(
        (text, indent) => indent > 0 || isFrame(text) || /^(?:file: |\d+: |[─╭│])/.test(text),
        100,
      );
      const [, code, message = first] = /^\[([A-Z_]+)\] (.*)/.exec(first) ?? [];
      const importer = / from "([^"]+)"/.exec(message)?.[1];
      // Vite 4 gives the place before it says that the build has failed.
      const earlier = reader.lines
        .slice(Math.max(0, reader.start - 12), reader.start)
        .filter((text) => text.startsWith('file: '));
      reader.report({
        weight: 'error',
        category: 'build',
        ...(ownPlace([first, ...rest, ...earlier]) ?? { file: importer }),
        code,
        message,
      });
    },
  },
  success(/^(?:✓ built in|⚡ Done in) /),
];
