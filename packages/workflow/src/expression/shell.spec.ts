import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { checkScript, renderScript } from './shell';

const V = '${{ inputs.v }}';
const PLACES = [
  `printf '<%s>' ${V}`,
  `printf '<%s>' "${V}"`,
  `printf '<%s>' '${V}'`,
  `printf '%s' \\<${V}\\>`,
  `printf '%s' "$(printf '<%s>' ${V})"`,
  `printf '%s' "\`printf '<%s>' ${V}\`"`,
  `printf %s "$(case a in b) :;; (c) :;; a) printf '<%s>' ${V};; esac)"`,
  `printf %s "$(case a in\na) case b in b) :;; esac\nesac; : case)<${V}>"`,
  `# it's a comment\nprintf '<%s>' ${V}`,
  `: "it's" 'a "b' \\" $((1 << 2)); (printf '<%s>' ${V})`,
  `: <<'A'\nit's\nA\nprintf %s "$(cat <<B\n<${V}>\nB\n)"`,
];

test.each(PLACES)('a value is one literal word in: %s', (written) => {
  const nasty = fc.constantFrom(
    ' ',
    '\n',
    "'",
    '"',
    '\\',
    '$(exit 9)',
    '`exit 9`',
    '; exit 9',
    '*',
    '$HOME',
    '${{ 1 }}',
    'é',
    '\nB\n',
  );
  fc.assert(
    fc.property(fc.array(nasty, { maxLength: 6 }), (parts) => {
      const value = parts.join('');
      const { script, env } = renderScript(written, () => value);
      expect(execFileSync('sh', ['-c', script], { env: { ...process.env, ...env }, encoding: 'utf8' })).toBe(
        `<${value}>`,
      );
    }),
    { seed: 1, numRuns: 25 },
  );
});

test.each([`echo $(( 1 + (${V}) ))`, `cat <<'A'\n${V}\nA`, `echo \\${V}`])(
  'a value is refused in: %s',
  (written) => {
    expect(() => checkScript(written)).toThrow('"${{');
  },
);
