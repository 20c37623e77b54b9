import { basename, extname, join, posix, relative } from 'node:path';
import { z } from 'zod';
import { configuration, InputError, parseYaml, readText, refuseProblems, suggest, validate } from '#config';
import { listFolder } from '#disk';
import { schemaFault } from '#workflow';

export const SCENARIOS = '.knack/scenarios';
const STANDARD = join(__dirname, '../../scenarios');

const isInside = (path: string) =>
  !/^(\/|\w:|\.\.(\/|$))|(^|\/)\.git(\/|$)/i.test(posix.normalize(path.replaceAll('\\', '/')));
const path = z.string().min(1).refine(isInside, 'it must be a relative path inside the scenario');
const files = z.record(path, z.string().nullable());
const text = z.string().min(1);

export const scenarioSchema = z.strictObject({
  version: z.literal(1).optional().describe('The version of this format.'),
  description: z.string().optional().describe('What the scenario tests.'),
  commit: text.optional().describe('A commit of this repository to start from. Default: an empty folder.'),
  files: files.default({}).describe('The files that the agent is given, by path. null deletes one.'),
  folder: path.default('.').describe('Where the agent and the commands start.'),
  repair: text.optional().describe('A failing command that the agent must make pass.'),
  prompt: text.optional().describe('What the agent must do or answer.'),
  schema: z
    .record(z.string(), z.unknown())
    .optional()
    .describe('A JSON Schema, which asks for an answer and no edits.'),
  answer: z.record(z.string(), z.unknown()).optional().describe('The properties that the answer must have.'),
  judge: z
    .strictObject({
      files: files.default({}).describe('Written once the agent has ended.'),
      run: text.describe('The scenario is solved if this passes.'),
      prints: text.optional().describe('It must also print this, which an early exit does not.'),
    })
    .optional()
    .describe('What decides whether a repair or an edit is right.'),
  solution: files.optional().describe('Files that solve it.'),
  learn: z
    .boolean()
    .optional()
    .describe('With --instincts=both, a repair to learn from and not to be tested on.'),
  timeout: configuration().duration.default('5m').describe('For the agent, and for each command.'),
});

export type Scenario = z.output<typeof scenarioSchema> & {
  name: string;
  kind: 'repair' | 'edit' | 'answer';
  standard: boolean;
};

const NEEDS = {
  repair: ['judge', 'solution'],
  edit: ['prompt', 'judge', 'solution'],
  answer: ['prompt', 'answer'],
} as const;

/** The standard battery and the workspace's own. `only` has names, kinds, "standard" or "own". */
export function loadScenarios(workspace: string, only: readonly string[] = []): Scenario[] {
  const byName = new Map(
    [STANDARD, join(workspace, SCENARIOS)].flatMap((folder) =>
      listFolder(folder)
        .filter((name) => /\.(ya?ml|json)$/i.test(name))
        .sort()
        .map((name) => readScenario(join(folder, name), workspace, folder === STANDARD))
        .map((scenario) => [scenario.name, scenario] as const),
    ),
  );
  const labelsOf = ({ name, kind, standard }: Scenario) => [name, kind, standard ? 'standard' : 'own'];
  const all = [...byName.values()];
  const known = [...new Set(all.flatMap(labelsOf))];
  const unknown = only.find((label) => !known.includes(label));
  if (unknown !== undefined) throw new InputError(`No scenario is "${unknown}".${suggest(unknown, known)}`);
  return all.filter(
    (scenario) => only.length === 0 || labelsOf(scenario).some((label) => only.includes(label)),
  );
}

function readScenario(file: string, workspace: string, standard: boolean): Scenario {
  const shown = relative(workspace, file);
  const document = parseYaml(readText(file, shown), shown);
  const { value, problems } = validate(scenarioSchema, document.data);
  refuseProblems(document, problems ?? []);
  const given = value as z.output<typeof scenarioSchema>;
  const kind = given.repair ? 'repair' : given.schema ? 'answer' : 'edit';
  const fault = given.schema && schemaFault(given.schema);
  refuseProblems(document, [
    ...NEEDS[kind]
      .filter((key) => !given[key])
      .map((key) => ({ path: [], message: `this ${kind} scenario needs "${key}".` })),
    ...(fault ? [{ path: ['schema'], message: fault }] : []),
  ]);
  return { ...given, name: basename(file, extname(file)), kind, standard };
}
