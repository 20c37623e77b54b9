// The files as rules would leave them, with any of their sites left out.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ErrorSite } from '#checks';
import { Scope, type SnapshotId } from '#core';
import { unlessMissing } from '#disk';
import { applyRules, fitsError, type Rule, type RuleEdit } from '#learning';
import type { RepairStep } from '../step';

/** The parser's memory is freed only between turns of the event loop. */
const FILES_A_TURN = 20;

export type SiteEdit = RuleEdit<ErrorSite> & { path: string };

interface DraftFile {
  original: string;
  /** What is on disk, the sites that it was made for, and their edits. */
  text: string;
  sites: ErrorSite[];
  edits: SiteEdit[];
}

export class Draft {
  readonly files = new Map<string, DraftFile>();
  private readonly candidates = new Map<string, ErrorSite[]>();

  /** `mark` is the tree that the errors were seen on. */
  constructor(
    sites: ReadonlyMap<string, ErrorSite[]>,
    private readonly rules: readonly Rule[],
    mark: SnapshotId,
    private readonly step: RepairStep,
  ) {
    const { tree } = step;
    const writes = new Scope(step.writes);
    for (const [path, all] of sites) {
      const own = all.filter((site) => rules.some((rule) => fitsError(rule, site)));
      const entry = own.length > 0 && writes.contains(path) ? tree.entryAt(mark, path) : undefined;
      const original = entry?.type === 'file' ? tree.text(entry) : undefined;
      // Bytes that are no UTF-8 would not survive being written back.
      if (original === undefined || original.includes('\ufffd')) continue;
      this.candidates.set(path, own);
      this.files.set(path, { original, text: original, sites: [], edits: [] });
    }
  }

  get edits(): SiteEdit[] {
    return [...this.files.values()].flatMap(({ edits }) => edits);
  }

  /** Brings the files to what the rules make of the wanted sites. A file that someone has saved meanwhile is left alone. */
  async write(
    isWanted: (site: ErrorSite) => boolean,
    isAllowed: (edit: SiteEdit) => boolean = () => true,
  ): Promise<void> {
    let done = 0;
    for (const [path, file] of this.files) {
      let sites = (this.candidates.get(path) ?? []).filter(isWanted);
      if (sites.length === file.sites.length && sites.every((site, index) => site === file.sites[index]))
        continue;
      const apply = () => {
        const { text, edits } = applyRules(path, file.original, sites, this.rules);
        return { text, edits: edits.map((edit) => ({ ...edit, path })) };
      };
      let next = apply();
      if (!next.edits.every(isAllowed)) {
        sites = next.edits.filter(isAllowed).map(({ site }) => site);
        next = apply();
      }
      const onDisk = join(this.step.tree.root, path);
      if (next.text !== file.text && unlessMissing(() => readFileSync(onDisk, 'utf8')) !== file.text)
        this.files.delete(path);
      else if (next.text !== file.text) writeFileSync(onDisk, next.text);
      const edits = next.text === file.original ? [] : next.edits;
      Object.assign(file, { text: next.text, edits, sites: edits.map(({ site }) => site) });
      if (++done % FILES_A_TURN === 0) await nextTurn();
      this.step.context.signal.throwIfAborted();
    }
  }
}
