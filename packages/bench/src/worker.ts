// The process that holds the code under test. It does one thing at a time, when its parent asks.
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '#disk';
import { loadSuites, type Suite } from './suite';
import { type Timer, timerOf } from './turn';

let suites: Map<string, Suite>;
let suite: Suite;
let data: unknown;
const timers = new Map<string, Timer>();

const methods = {
  async load(file: string, workspace: string, cache: string) {
    suites = await loadSuites(file, workspace, cache);
    return [...suites].map(([name, { rounds, turns, warmups, turnMs, cases }]) => {
      const runsWorkflows = Object.values(cases).some((one) => 'workflow' in one);
      return { name, rounds, turns, warmups, turnMs, runsWorkflows };
    });
  },
  async setUp(name: string, folder: string) {
    suite = suites.get(name) as Suite;
    const cases = [];
    for (const size of suite.sizes ?? [undefined]) {
      const scratch = mkdtempSync(join(folder, 'setup-'));
      data = await suite.setup?.({ size: size ?? 1, scratch });
      for (const [title, subject] of Object.entries(suite.cases)) {
        const key = size === undefined ? title : `${title}/${size}`;
        const own = 'workflow' in subject && { KNACK_STATE_DIR: join(scratch, 'state') };
        timers.set(key, timerOf(subject, data, { KNACK_SIZE: size?.toString(), ...own }));
        cases.push({ key, name: title, size });
      }
    }
    return cases;
  },
  turn: (key: string) => (timers.get(key) as Timer).turn(suite.turnMs),
  bytes: (key: string) => (timers.get(key) as Timer).bytes(),
  figures: async (medians: Record<string, number>) => (await suite.figures?.(medians, data)) ?? [],
};

export type Methods = typeof methods;

process.on('disconnect', () => process.exit());
process.on('message', ([name, ...args]: [keyof Methods, ...unknown[]]) => {
  (methods[name] as (...args: unknown[]) => Promise<unknown>)(...args).then(
    (value) => process.send?.({ value }),
    (error: unknown) => process.send?.({ error: messageOf(error) }),
  );
});
