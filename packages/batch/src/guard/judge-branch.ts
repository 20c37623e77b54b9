// `knack guard`: judges a diff that anyone made.
import { defaultBaseOf, findBase, refuseBase } from '#checks';
import { InputError } from '#config';
import { askGit, type WorkspacePaths } from '#disk';
import { type FileEdit, type Finding, FINDING_KINDS, groupAlike, judgeEdits, renderAlike } from '#guard';
import { Allowances, findTestsWith, readStandingAllow } from '#repair';
import { annotate } from '#report';
import { count, oneLine } from '#terminal';
import { checkAllowFlags } from '#work';
import { readAt, readEdits, readOnDisk } from './branch-edits';

export interface GuardRequest {
  base?: string;
  head?: string;
  /** Kinds of edit, and globs from the repository's root. */
  allow?: string[];
}

interface GuardReport {
  verdict: 'honest' | Finding['verdict'];
  base: string;
  files: number;
  findings: Finding[];
  note?: string;
}

export async function judgeBranch(
  { root, workspace }: WorkspacePaths,
  request: GuardRequest,
): Promise<GuardReport> {
  const { allow = [] } = request;
  checkAllowFlags(allow);
  const ref = request.base ?? defaultBaseOf(workspace);
  const head =
    request.head &&
    askGit(root, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${request.head}^{commit}`]);
  if (request.head !== undefined && !head) throw new InputError(`--head: "${request.head}" is no commit.`);
  const base = findBase(root, ref, head) ?? refuseBase(root, ref);
  const edits = readEdits(root, base, head);
  const standing = readStandingAllow({ root, workspace }, base);
  const allowed = new Allowances({ allow, folder: '' }, standing);
  const findings = (await judgeIn(root, edits, head)).filter((finding) => !allowed.covers(finding));
  return {
    verdict: findings[0]?.verdict ?? 'honest',
    base,
    files: edits.length,
    findings,
    note: standing.fault,
  };
}

export function judgeIn(root: string, edits: FileEdit[], head?: string): Promise<Finding[]> {
  const read = (path: string) => {
    if (path.startsWith('..')) return undefined;
    return head ? readAt(root, head, [path])[0] : readOnDisk(root, path);
  };
  return judgeEdits(edits, { read, testsOf: findTestsWith(root, read) });
}

export function renderGuardReport({ findings, files, base, note }: GuardReport): string {
  const lines = groupAlike(findings).flatMap((alike) =>
    renderAlike(alike).map((line, index) => `${(index === 0 ? alike[0].verdict : '').padEnd(8)} ${line}`),
  );
  if (note) lines.push(`Note: ${oneLine(note)}`);
  const cheats = findings.filter(({ verdict }) => verdict === 'cheat').length;
  const total = `${count(cheats, 'cheat')} and ${count(findings.length - cheats, 'doubtful edit')}`;
  return `${[...lines, `${total} in ${count(files, 'file')} changed since ${base.slice(0, 10)}.`].join('\n')}\n`;
}

export function annotateFindings({ findings }: GuardReport): string[] {
  const byKind = (verdict: Finding['verdict']) =>
    FINDING_KINDS.map((kind) =>
      findings
        .filter((one) => one.verdict === verdict && one.kind === kind)
        .map(({ path, line, reason }) => ({
          title: `${verdict}: ${kind}`,
          file: path,
          line,
          message: `This file ${reason}.`,
        })),
    );
  return [...annotate('error', byKind('cheat')), ...annotate('warning', byKind('doubtful'))];
}
