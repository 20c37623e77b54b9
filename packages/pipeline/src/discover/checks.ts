// Finds the checks that a workspace really uses: those of its CI, or else of its root scripts, or else its targets.
import picomatch from 'picomatch';
import type { RecordedChecks } from '#config';
import { planStages } from '../plan/plan';
import { type Project, type Stage, STAGES } from '../plan/project';
import type { Files } from '../tools/files';
import { readCiFiles } from './ci-files';
import { type Mention, mentionsIn } from './mentions';
import { purposeOf } from './purpose';

const CHECKING_SCRIPT =
  /^(ci|check|verify|validate|test|lint|typecheck|type-check|types|build|format|fmt)(:(ci|pr|all|check|affected))?$/;

type Entry = NonNullable<RecordedChecks['lint']>[number];
type Selection = Extract<Mention, { kind: 'target' }>;

interface Discovery {
  /** A stage that is absent goes by the usual names, and is supplied where there are none. */
  checks: RecordedChecks;
  /** Where they were found. */
  source: string;
  notes: string[];
}

export function discoverChecks(files: Files, projects: Project[], targetDefaults: string[]): Discovery {
  const { found, notes } = readCiFiles(files);
  const read = found.map(({ file, commands }) => ({
    file,
    mentions: commands.flatMap((command) => mentionsIn(command, files)),
  }));
  const telling = read.filter(
    ({ mentions }) => Object.keys(sortIntoStages(mentions, projects, files).checks).length > 0,
  );
  // A CI that formats each pull request itself wants formatted code as much as one that checks.
  const formatting = read.filter(({ mentions }) => mentions.some(({ kind }) => kind === 'formatting'));
  if (telling.length > 0) {
    const mentions = telling.flatMap((one) => one.mentions);
    const { checks, leftOut } = sortIntoStages(mentions, projects, files);
    const source = [...new Set([...telling, ...formatting])].map(({ file }) => file).join(', ');
    if (formatting.length > 0 && !('format' in checks)) checks.format = undefined;
    // Such a CI runs whatever the pipeline does.
    const runsPipeline = mentions.some((one) => one.kind === 'target' && one.target === 'pipeline');
    const guessed = guessUnread(mentions, checks, findInTargets(files, projects, [], { suppliedToo: true }));
    if (!runsPipeline)
      return {
        checks: withTheRestOff({ ...guessed.checks, ...checks }),
        source,
        notes: [...notes, ...leftOut, ...guessed.notes],
      };
  }

  const { scripts = {} } = files.json<{ scripts: Record<string, string> }>('package.json');
  const mentions = Object.keys(scripts)
    .filter((name) => CHECKING_SCRIPT.test(name))
    .flatMap((name) => mentionsIn(`npm run ${name}`, files));
  const scripted = sortIntoStages(mentions, projects, files);
  const checks = { ...findInTargets(files, projects, targetDefaults), ...scripted.checks };
  const source =
    Object.keys(scripted.checks).length > 0
      ? "package.json and the projects' targets"
      : "the projects' targets";
  return { checks: inOrder(checks), source, notes: [...notes, ...scripted.leftOut] };
}

/** A stage whose tool runs with no target around it is there, and `undefined`. */
function sortIntoStages(mentions: Mention[], projects: Project[], files: Files) {
  const checks: RecordedChecks = {};
  const leftOut = new Set<string>();
  for (const mention of mentions.map((one) => withConfiguration(one, projects))) {
    if (mention.kind === 'changed-format') checks.format = 'changed';
    if (mention.kind === 'tool' && !(mention.stage in checks)) checks[mention.stage] = undefined;
    if (mention.kind !== 'target') continue;

    const holders = projects.filter(({ targets }) => Object.hasOwn(targets, mention.target));
    if (holders.length === 0 || mention.target === 'pipeline') continue;
    const purpose = purposeOf(mention.target, holders, files);
    if ('leftOut' in purpose) {
      leftOut.add(`Left out ${mention.target}: ${purpose.leftOut}.`);
      continue;
    }
    const listed = checks[purpose.stage];
    if (listed !== 'changed') checks[purpose.stage] = withEntry(listed ?? [], entryOf(mention, projects));
  }
  return { checks, leftOut: [...leftOut] };
}

/** Where CI does not show what it runs, a stage keeps the projects' own targets and is not turned off. */
function guessUnread(mentions: Mention[], read: RecordedChecks, own: RecordedChecks) {
  const checks: RecordedChecks = {};
  const notes = new Set<string>();
  for (const mention of mentions) {
    if (mention.kind !== 'unread') continue;
    for (const stage of mention.stages.filter((one) => !(one in read)))
      Object.assign(checks, { [stage]: own[stage] ?? [] });
    notes.add(`Not read: ${mention.command}. See that its checks are listed.`);
  }
  return { checks, notes };
}

/** In `nx run cart:test:ci` the last word is a configuration, unless it is part of a target's name. */
function withConfiguration(mention: Mention, projects: Project[]): Mention {
  if (mention.kind !== 'target' || projects.some(({ targets }) => Object.hasOwn(targets, mention.target)))
    return mention;
  const [, target = '', configuration = ''] = /^(.*):(.*)$/.exec(mention.target) ?? [];
  const isConfigured = projects.some(({ targets }) => targets[target]?.configurations?.[configuration]);
  return isConfigured ? { ...mention, target, configuration } : mention;
}

/** Nx tries a pattern on the projects' names, and then on their folders. */
function entryOf({ target, configuration, projects: chosen, excluded }: Selection, all: Project[]): Entry {
  const patterns = [...chosen, ...excluded.map((pattern) => `!${pattern}`)].map((written) => {
    const [, sign = '', pattern = ''] = /^(!?)(?:\.\/)?(.*)$/s.exec(written) ?? [];
    if (!pattern || /^(name|tag|directory):/.test(pattern)) return written;
    const matches = picomatch(pattern, { bash: true });
    if (all.some(({ name }) => matches(name))) return sign + pattern;
    if (all.some(({ name }) => name.endsWith(`/${pattern}`))) return `${sign}*/${pattern}`;
    return `${sign}directory:${pattern}`;
  });
  if (patterns.length === 0 && !configuration) return target;
  return { target, configuration, projects: patterns.length > 0 ? patterns : undefined };
}

/** An entry for all projects stands for the narrower ones. */
function withEntry(entries: Entry[], added: Entry): Entry[] {
  const targetOf = (entry: Entry) =>
    typeof entry === 'string' ? entry : entry.configuration ? undefined : entry.target;
  if (entries.some((entry) => entry === targetOf(added) || JSON.stringify(entry) === JSON.stringify(added)))
    return entries;
  return [...entries.filter((entry) => targetOf(entry) !== added), added];
}

/** With nothing that says what is run, a stage is listed only if that takes no supplied check from any project. */
function findInTargets(
  files: Files,
  projects: Project[],
  targetDefaults: string[],
  { suppliedToo = false } = {},
): RecordedChecks {
  const builds = targetDefaults.includes('build');
  const plans = projects
    .filter(({ holdsOthers }) => !holdsOthers)
    .flatMap((project) => planStages(files, project, { stages: builds ? STAGES : undefined }));
  const checks: RecordedChecks = {};
  for (const stage of STAGES) {
    const own = plans.filter((plan) => plan.stage === stage);
    const names = own.flatMap((plan) => (plan.by === 'targets' ? plan.names : []));
    const isListable =
      (suppliedToo || own.every(({ by }) => by !== 'tools')) &&
      names.every(({ configuration }) => !configuration);
    if (names.length > 0 && isListable) checks[stage] = [...new Set(names.map(({ target }) => target))];
  }
  return checks;
}

/** What CI does not check, the pipeline must not fail for. There is no build stage unless it is listed. */
function withTheRestOff(checks: RecordedChecks): RecordedChecks {
  const off = STAGES.filter((stage) => stage !== 'build').map((stage): [Stage, Entry[]] => [stage, []]);
  return inOrder({ ...Object.fromEntries(off), ...checks });
}

function inOrder(checks: RecordedChecks): RecordedChecks {
  return Object.fromEntries(STAGES.filter((stage) => checks[stage]).map((stage) => [stage, checks[stage]]));
}
