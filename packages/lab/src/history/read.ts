import { childrenOf, runsOf, type StoredRun, withRunsListed } from '#core';
import { type WorkspacePaths, sha256 } from '#disk';
import { labelStatus, type ProjectView, viewOf } from '#report';
import { labelOf } from '#terminal';
import { spendingLogOf } from '#workflow';
import { criticalPath } from './critical-path';
import type { Cost, PartRecord, RunRecord, TaskRecord } from './shape';

/** The runs of a working tree that are still kept, oldest first and scrubbed. */
export function readRuns({ stateDir, root }: WorkspacePaths): RunRecord[] {
  return withRunsListed(stateDir, () =>
    Array.from(
      runsOf(stateDir, root, ({ message }) => process.stderr.write(`${message}\n`)),
      recordOf,
    ).reverse(),
  );
}

function recordOf(run: StoredRun): RunRecord {
  const view = viewOf(run);
  const { runId, name, status, metrics, spent, parts } = view;
  const family = run.state.header.group ? childrenOf(run.stateDir, runId) : [run];
  const byId = new Map(family.map((one) => [one.state.header.runId, one]));
  const records = parts.map((part) =>
    partOf(
      part,
      part.runIds.flatMap((id) => byId.get(id) ?? []),
      run.state.startedAt,
    ),
  );
  return {
    runId,
    name,
    status,
    label: labelStatus(view),
    at: run.state.startedAt,
    ms: Math.round(metrics.wallMs),
    cost: toCost(spent),
    parts: records,
  };
}

function partOf(part: ProjectView, runs: StoredRun[], startedAt: number): PartRecord {
  const { id, status, cache, spent, saved, steps, changes } = part;
  const work = runs.find(({ state }) => !state.header.guard?.applies);
  const apply = runs.find((run) => run !== work);
  const calls = spent && work ? spendingLogOf(work.stateDir, work.state.header.runId).entries() : [];
  const last = steps.findLast(({ applying }) => !applying)?.id;
  const tasks = steps.map((step): TaskRecord => {
    const { applying, outputs, error, needs = [] } = step;
    const { state } = (applying ? apply : work) ?? {};
    const execution = state?.executions.get(step.id);
    const own = (name: string) => (applying ? `applying ${name}` : name);
    const paid = calls.filter(
      ({ run, task, usd }) => run === state?.header.runId && task === step.id && usd !== undefined,
    );
    return {
      id: own(step.id),
      label: labelOf(step),
      type: step.type,
      status: step.status,
      start: (execution?.startedAt ?? startedAt) - startedAt,
      ms: Math.round(step.metrics.wallMs),
      needs: applying && needs.length === 0 && last ? [last] : needs.map(own),
      check: !!step.role,
      attempts: step.attempts,
      timeoutMs: step.timeoutMs,
      timedOut: error?.message.startsWith('timed out after') ?? false,
      inert: execution?.from === execution?.to && Object.keys(outputs).every((key) => key === 'exitCode'),
      outcome: step.type === 'fix' ? String(outputs.outcome) : undefined,
      replayed: String(outputs.by).startsWith('the known fix') || undefined,
      critical: false,
      usd: paid.length > 0 ? paid.reduce((total, { usd = 0 }) => total + usd, 0) : undefined,
      error: describe(error),
    };
  });
  for (const task of criticalPath(tasks)) task.critical = true;
  const { base, header, end } = work?.state ?? {};
  const fingerprints = [...(work?.state.executions.values() ?? [])]
    .slice(0, 1)
    .map(({ fingerprint }) => fingerprint);
  return {
    id,
    status,
    label: labelStatus(part),
    cost: toCost(spent),
    cache,
    start: base && sha256(JSON.stringify([base, header?.inputs, fingerprints])).slice(0, 12),
    ms: Math.round(end?.metrics?.wallMs ?? 0),
    agents: part.agents.map(({ agent }) => agent),
    usd: spent?.usd,
    tokens: spent?.tokens,
    saved: saved && { ms: saved.ms, usd: saved.usd },
    files: changes.length,
    error: describe(part.error),
    tasks,
  };
}

function toCost(spent: ProjectView['spent']): Cost | undefined {
  return spent && { usd: spent.known.usd, isWhole: spent.usd !== undefined };
}

function describe(error: ProjectView['error']): string | undefined {
  return error && [error.message, error.digest].filter(Boolean).join('\n');
}
