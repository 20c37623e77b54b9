import { locate } from '#disk';
import { Sandbox } from '../../../tools/testing/sandbox';
import { listFixes, listInstincts } from '../src';
import { observe } from '../src/observe';

export const BROKEN = 'export const tag = (text) => text.trimm();\n';
export const MENDED = 'export const tag = (text) => text.trim();\n';
export const typeError = (file = 'a.ts', line = 1, name = 'trimm') =>
  `${file}(${line},35): error TS2339: Property '${name}' does not exist on type 'string'.\n`;

/** A repository in which commands are said to have run. */
export function session(files = {}, box = Sandbox.repository({ 'a.ts': BROKEN, ...files })) {
  const place = locate(box.root);
  let count = 0;
  const see = (event) =>
    observe(place, [{ id: `e${++count}`, at: Date.now(), source: 'test', cwd: box.root, ...event }])[0];
  return {
    box,
    place,
    see,
    fail: (command = 'tsc', output = typeError(), more = {}) =>
      see({ kind: 'command', command, exitCode: 1, output, ...more }),
    pass: (command = 'tsc', more = {}) => see({ kind: 'command', command, exitCode: 0, output: '', ...more }),
    fixes: () => listFixes(place),
    pairs: () => listFixes(place).map(({ failed, fixedBy }) => `${failed} ${fixedBy}`),
    instincts: () => listInstincts(place).instincts,
  };
}
