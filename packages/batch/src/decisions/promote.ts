import { z } from 'zod';
import { type Edits, requireRun, resultOf, type RunResult, scrubberFor } from '#core';
import { abridge, count, formatDuration, oneLine } from '#terminal';
import { type Decision, type EditSource, isMarked, mayBePromoted, readSource } from '#work';
import { definitionsIn, entriesIn, type PreparedJob, renderText } from '#workflow';
import { type Impact, impactOf } from './impact';

const MOST_LISTED = 30;

/** What a run's tasks did, as a patch carries it too. */
const stepsSchema = z.array(
  z.object({
    id: z.string(),
    status: z.string(),
    type: z.string().optional(),
    check: z.string().optional(),
    ms: z.number(),
    log: z.array(z.string()),
  }),
);
type Steps = z.output<typeof stepsSchema>;

export function stepsOf({ tasks }: Pick<RunResult, 'tasks'>): Steps {
  return tasks
    .filter(({ role }) => role !== 'baseline')
    .map(({ id, status, type, role, description, metrics, outputs: { log } }) => ({
      ...{ id, status, type, check: role && description, ms: metrics.wallMs },
      log: Array.isArray(log) ? log.map(String) : [],
    }));
}

export function decisionFor(prepared: PreparedJob, source: EditSource): Decision | undefined {
  if (!mayBePromoted(prepared)) return undefined;
  const { definition, config, job, place, inputs } = prepared;
  const edits: Edits & { about?: { steps?: unknown } } = readSource(place, source);
  const steps =
    'run' in source
      ? stepsOf(resultOf(requireRun(place.stateDir, source.run).state))
      : (stepsSchema.safeParse(edits.about?.steps).data ?? []);
  const impact = impactOf(place, edits, config.decisions?.entryPoints);
  const skipped = (id: string) => steps.some((step) => step.id === id && step.status === 'skipped');
  const marked = entriesIn(definition).filter(
    (entry) => isMarked(entry) && !(entry.spec.if !== undefined && skipped(entry.id)),
  );
  const asked = marked.find(({ kind }) => kind.key === 'adr');
  if (impact.files.length === 0 && !asked) return undefined;
  const { files = Infinity, projects = Infinity, publicApi, dependencies } = config.decisions?.limits ?? {};
  const reasons = [
    ...marked.map(
      ({ id, kind }) => `task "${id}" ${kind.key === 'adr' ? 'asks for a record' : 'is marked complex'}`,
    ),
    impact.files.length > files &&
      `it changes ${count(impact.files.length, 'file')}, past the limit of ${files}`,
    impact.projects.length > projects &&
      `it affects ${count(impact.projects.length, 'project')}, past the limit of ${projects}`,
    publicApi && impact.publicApi.length > 0 && 'it changes a public API',
    dependencies && impact.dependencies.length > 0 && 'it changes dependencies',
  ].filter((reason) => typeof reason === 'string');
  if (reasons.length === 0) return undefined;

  const fill = (text: string) =>
    renderText(
      text,
      ([root, name = '']) =>
        (root === 'inputs'
          ? inputs[name]
          : root === 'project' && name === 'name'
            ? job.project
            : undefined) ?? '...',
    );
  const title = asked
    ? fill(asked.kind.describe(asked.spec))
    : [definition.name, job.project].filter(Boolean).join(' in ');
  const goals = definitionsIn(definition).flatMap(({ settings, tasks }) => [
    ...(settings.description ? [settings.description] : []),
    ...tasks.flatMap(
      ({ kind, spec }) => spec.description ?? (kind.key === 'agent' ? fill(kind.describe(spec)) : []),
    ),
  ]);
  const goal = goals.length > 0 ? goals : [`Run the workflow "${definition.name}".`];
  const decision = {
    title: oneLine(title, 120),
    reasons,
    sections: sectionsOf(goal, reasons, impact, steps),
  };
  return scrubberFor(process.env, inputs).value(decision);
}

function sectionsOf(goal: string[], reasons: string[], impact: Impact, steps: Steps): Decision['sections'] {
  const told = (some: Steps) => some.flatMap(({ id, log }) => log.map((line) => `${id}: ${line}`));
  const ran = ({ id, check, status, ms }: Steps[number]) =>
    `${check ?? id}: ${status} in ${formatDuration(ms)}`;
  const [work, measured] = [
    steps.filter(({ check, type }) => !check && type !== 'adr'),
    steps.filter(({ type }) => type === 'benchmark'),
  ];
  const consequences = [
    `It changes ${count(impact.files.length, 'file')}: ${impact.files.slice(0, MOST_LISTED).join(', ')}`,
    ...(impact.projects.length > 0
      ? [
          `It affects ${count(impact.projects.length, 'project')}: ${impact.projects.slice(0, MOST_LISTED).join(', ')}`,
        ]
      : []),
    ...impact.publicApi,
    ...impact.dependencies,
  ];
  return {
    '## Context and Problem Statement': list(goal),
    '## Decision Drivers': list(
      reasons.map((reason) => reason.replace(/^./, (first) => first.toUpperCase())),
    ),
    '## Considered Options': list(['Apply these edits', 'Leave the code as it is']),
    '## Decision Outcome': 'Chosen option: "Apply these edits".',
    '### Consequences': list(consequences),
    '### Confirmation': list(steps.filter(({ check }) => check).map(ran), 'The workflow has no checks.'),
    '## More Information': `What was tried:\n\n${list([...work.map(ran), ...told(work.filter((step) => !measured.includes(step)))])}`,
    ...(measured.length > 0 && { '### Measurements': list(measured.flatMap(({ log }) => log)) }),
  };
}

/** Words from a model or a patch stay text in Markdown. */
function list(items: string[], none = 'Nothing was recorded.'): string {
  const lines = abridge(items, MOST_LISTED).map(
    (item) =>
      `- ${oneLine(item, 2000)
        .trim()
        .replace(/[<[\]\\*]/g, '\\$&')}`,
  );
  return lines.join('\n') || none;
}
