import { resolve } from 'node:path';
import { type Check, createScrubber, diagnose, identifyChecks } from '#diagnose';
import { data } from '../clients/payload';
import type { LearningPaths } from '../record/paths';
import { note } from '../record/ledger';
import type { Stored } from '../record/log';
import type { OpenFailure, Observation, Problem } from '../record/observation';
import { corrects, ends, TIME_LIMIT_MS } from './match';
import { manifestAt, problemOf } from './problem';

const MOST_EVENTS = 120;
const EVENTS_BEFORE = 20;

/** What pairing needs around it. That is the disk for events as they happen, and memory for a transcript. */
export interface PairingStore {
  open(): OpenFailure[];
  add(failure: OpenFailure): void;
  /** False if another process has closed it first. */
  close(failure: OpenFailure): boolean;
  events(): Stored[];
  snapshot(): string | undefined;
  green(command: string): string | undefined;
  /** The ids of the instincts that it shows. */
  show(problem: Problem): string[];
}

/** Judges one event: a failure is opened, and a pass closes those that it ends. Gives the verdict. */
export function pair(
  paths: LearningPaths,
  store: PairingStore,
  seen: Observation,
  stored: Stored,
): boolean | null {
  const { kind, command = '', cwd, project, agent, undecided } = stored;
  if ((kind !== 'command' && kind !== 'task') || undecided) return null;
  const open = store.open().filter(({ at }) => stored.at - at <= TIME_LIMIT_MS);
  const isTask = kind === 'task';
  const scriptsOf = (folder: string) =>
    scrubbed(data(manifestAt(folder, 'package.json').scripts)) as Record<string, string>;
  const checks = isTask ? [] : identifyChecks(command, cwd, scriptsOf);
  // Nx has judged its task itself, and the parsers take time to load.
  const isPass = seen.exitCode === 0 && (isTask || seen.source === 'nx');
  const run = {
    command: isTask ? 'task' : command,
    exitCode: seen.exitCode ?? null,
    output: seen.output ?? '',
  };
  const diagnosis = isPass ? undefined : diagnose(run);
  const failed = diagnosis ? diagnosis.failed : false;

  if (diagnosis && failed) {
    const folders = [
      ...new Set([...(seen.folders ?? []), ...checks.map((check) => resolve(cwd, check.cwd)).reverse(), cwd]),
    ];
    const problem = scrubbed(problemOf(diagnosis, { root: paths.root, folders, command, project, agent }));
    const { id, at, source, session, replayed } = stored;
    const [snapshot, green] = [store.snapshot(), store.green(command)];
    const same = open.findLast((one) => one.problem.command === command);
    if (same?.shown.length && same.problem.fingerprint === problem.fingerprint && same.snapshot !== snapshot)
      note(paths, { type: 'relapse', root: paths.root, failure: same, snapshot });
    const failure = {
      id,
      at,
      source,
      session,
      kind,
      replayed,
      problem,
      checks,
      said: stored.output?.slice(-1500) ?? '',
      snapshot,
      green,
      shown: [],
    };
    try {
      Object.assign(failure, { shown: store.show(problem) });
    } finally {
      store.add(failure);
    }
  } else if (failed === false && open.length > 0) {
    closeBy(paths, store, stored, checks, open);
  }
  return failed;
}

function closeBy(
  paths: LearningPaths,
  store: PairingStore,
  pass: Stored,
  checks: Check[],
  open: OpenFailure[],
): void {
  let all: Stored[] | undefined;
  const events = () => (all ??= store.events().filter(({ at, id }) => at <= pass.at && id !== pass.id));
  const after = ({ id, at }: OpenFailure) =>
    events().filter((event) => event.at >= at && event.id !== id && event.session === pass.session);
  const ended = open.filter((failure) => ends(pass, checks, failure));
  const isRetyped = (failure: OpenFailure) =>
    corrects(pass, checks, failure, []) && corrects(pass, checks, failure, after(failure));
  const failures = (ended.length > 0 ? ended : open.filter(isRetyped)).filter((failure) =>
    store.close(failure),
  );
  const [first] = failures;
  if (!first) return;

  const useful = events().filter(
    ({ kind, exitCode, undecided, replayed }) =>
      kind === 'edit' || kind === 'task' || (exitCode === 0 && !undecided && !replayed),
  );
  const [earlier, later] = [
    useful.filter(({ at }) => at < first.at),
    useful.filter(({ at }) => at >= first.at),
  ];
  const kept = [
    ...earlier.filter(({ kind }) => kind === 'edit').slice(-EVENTS_BEFORE),
    ...later.slice(-MOST_EVENTS),
  ];
  const { id, at, source, session, command, text } = pass;
  note(paths, {
    type: 'fix',
    root: paths.root,
    failures,
    pass: { id, at, source, session, command, text },
    snapshot: store.snapshot(),
    corrected: failures.every(isRetyped) || undefined,
    events: kept.map((one) => ({
      id: one.id,
      at: one.at,
      edits: one.edits,
      text: one.text,
      command: one.kind === 'command' ? one.command : undefined,
    })),
  });
}

function scrubbed<T>(value: T): T {
  return createScrubber(process.env).value(value);
}
