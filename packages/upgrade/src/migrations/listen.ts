// Loaded into the Nx that runs migrations, to record what each returns. Nx prints only a part of that, and in prose.
import { appendFileSync, readFileSync } from 'node:fs';
import Module from 'node:module';

type Exports = Record<string, unknown>;

/** What `KNACK_MIGRATIONS` names a file of. */
export interface Listening {
  /** It gets a line of JSON for each call. */
  log: string;
  codes: { module: string; symbol: string }[];
}

export interface Returned {
  /** Of its code. */
  index: number;
  nextSteps: string[];
  agentContext: string[];
  skipAgentic: boolean;
}

function listen({ log, codes }: Listening): void {
  const load = Module.prototype.require;
  const toStem = (path: string) => path.replace(/([\\/]index)?(\.[cm]?[jt]s)?$/, '');
  const stems = codes.map(({ module }) => toStem(module));
  Module.prototype.require = function (this: Module, id: string): unknown {
    const exported = load.call(this, id) as Exports;
    const stem = toStem(id);
    if (!stems.includes(stem)) return exported;
    const wrappers = codes.flatMap(({ symbol }, index) => {
      const migrate = stems[index] === stem && exported[symbol];
      return typeof migrate === 'function'
        ? [[symbol, wrap(migrate as () => unknown, index, log)] as const]
        : [];
    });
    return Object.setPrototypeOf(Object.fromEntries(wrappers), exported);
  };
}

function wrap(migrate: (...args: unknown[]) => unknown, index: number, log: string) {
  const toLines = (list: unknown) =>
    Array.isArray(list) ? list.filter((line) => typeof line === 'string') : [];
  const record = (value: unknown) => {
    // A plain list is one of next steps.
    const { nextSteps = value, agentContext, skipAgentic } = Object(value) as Exports;
    const returned: Returned = {
      index,
      nextSteps: toLines(nextSteps),
      agentContext: toLines(agentContext),
      skipAgentic: skipAgentic === true,
    };
    appendFileSync(log, `${JSON.stringify(returned)}\n`);
    return value;
  };
  // An Angular schematic must give its rule at once.
  return (...args: unknown[]) => {
    const value = migrate(...args);
    return value instanceof Promise ? value.then(record) : record(value);
  };
}

const file = process.env.KNACK_MIGRATIONS;
if (file) listen(JSON.parse(readFileSync(file, 'utf8')) as Listening);
