// What the page needs to show one run to a reviewer.
import { listErrors } from '#checks';
import { scrubberFor, type StoredRun } from '#core';
import { messageOf } from '#disk';
import { GRADES, type Maker } from '#repair';
import {
  accountFor,
  attributeDiff,
  editsOf,
  hasGoodEdits,
  listNextSteps,
  listRepairs,
  rankMaker,
  readRecords,
  unifiedDiffOf,
  viewOf,
} from '#report';
import type { Patch, Review } from './shape';

interface Reviewed {
  review: Review;
  /** The makers of the edits that were kept. */
  kept: Maker[];
  /** The length of its diff. */
  size: number;
}

export async function reviewRun(run: StoredRun, { withPatch }: { withPatch: boolean }): Promise<Reviewed> {
  const view = viewOf(run);
  const scrubber = scrubberFor(process.env, {});
  const recorded = view.parts.map((part) => ({
    part,
    records: scrubber.value(readRecords(part, run.stateDir)),
  }));
  const records = recorded.flatMap((ofPart) => ofPart.records);
  const parts = recorded.map(({ part, records: ofPart }) => {
    const { needs, causes, facts } = accountFor(part);
    const errors = ofPart.some(({ left }) => left) ? ofPart : listRepairs(part).map(({ outputs }) => outputs);
    const left = errors
      .flatMap((holder) => holder.left ?? [])
      .map((error) => listErrors([error], { whole: true }));
    return { needs, causes, facts, attempts: ofPart.flatMap(({ attempts = [] }) => attempts), left };
  });
  const sites = view.parts
    .flatMap(listRepairs)
    .flatMap(({ outputs }) => outputs.causes ?? [])
    .flatMap((cause) => cause.sites);
  const words = [
    ...records.flatMap((record) => record.words ?? []),
    ...sites.flatMap(({ code, path }) => [code, path]),
    ...view.changes.map(({ path }) => path),
  ].filter((word) => word !== undefined);

  const makers = records.flatMap((record) => record.makers);
  const elsewhere = `See its edits with: knack diff ${view.runId}`;
  const { patch, size } =
    withPatch || view.changes.length === 0 ? await readPatch(run, makers) : { patch: elsewhere, size: 0 };
  return {
    review: { parts, nextSteps: listNextSteps(view), words: [...new Set(words)], patch },
    kept: recorded
      .filter(({ part }) => hasGoodEdits(part) && !part.proposed)
      .flatMap((ofPart) => ofPart.records.flatMap((record) => record.makers)),
    size,
  };
}

async function readPatch(run: StoredRun, makers: Maker[]): Promise<{ patch: Patch | string; size: number }> {
  try {
    const diff = await unifiedDiffOf(run, editsOf(run));
    const described = makers.map(({ by, grade, cause, rule }) => ({
      by,
      grade: grade && GRADES[grade],
      cause,
      rule: rule && `${rule.before} ==> ${rule.after}`,
      rank: rankMaker({ grade, rule }),
    }));
    return { patch: { makers: described, files: attributeDiff(diff, makers) }, size: diff.length };
  } catch (error) {
    return { patch: `Its edits cannot be shown: ${messageOf(error)}`, size: 0 };
  }
}
