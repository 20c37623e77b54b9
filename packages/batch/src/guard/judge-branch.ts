// `knack guard`: judges a diff that anyone made.
import { defaultBaseOf, findBase, refuseBase } from '#checks';
import { InputError, suggest } from '#config';
import { askGit, type WorkspacePaths } from '#disk';
import { describeFinding, type FileEdit, type Finding, FINDING_KINDS, judgeEdits } from '#guard';
import { type Allow, Allowances, findTestsWith } from '#repair';
import { annotate } from '#report';
import { count, oneLine } from '#terminal';
import { readAt, readEdits, readOnDisk } from './branch-edits';

export interface GuardRequest {
  base?: string;
  head?: string;
  /** Kinds of edit, and globs from the repository's root. */
  allow?: string[];
}

export interface GuardReport {
  verdict: 'honest' | Finding['verdict'];
  base: string;
  files: number;
  findings: Finding[];
}

export async function judgeBranch(
  { root, workspace }: WorkspacePaths,
  request: GuardRequest,
): Promise<GuardReport> {
  const allowed = new Allowances((request.allow ?? []).map(readAllow), '');
  const ref = request.base ?? defaultBaseOf(workspace);
  const head =
    request.head &&
    askGit(root, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${request.head}^{commit}`]);
  if (request.head !== undefined && !head) throw new InputError(`--head: "${request.head}" is no commit.`);
  const base = findBase(root, ref, head) ?? refuseBase(root, ref);
  const edits = readEdits(root, base, head);
  const findings = (await judgeIn(root, edits, head)).filter((one) => !allowed.covers(one));
  return { verdict: findings[0]?.verdict ?? 'honest', base, files: edits.length, findings };
}

export function judgeIn(root: string, edits: FileEdit[], head?: string): Promise<Finding[]> {
  const read = (path: string) => (head ? readAt(root, head, [path])[0] : readOnDisk(root, path));
  return judgeEdits(edits, { testsOf: findTestsWith(root, read) });
}

/** A bare word is taken for a kind, so that a misspelt one is not passed over as a glob. */
function readAllow(given: string): Allow {
  const kind = FINDING_KINDS.find((one) => one === given);
  if (kind) return { kind };
  if (/[/.*]/.test(given)) return given;
  throw new InputError(
    `--allow: "${given}" is no kind of edit.${suggest(given, [...FINDING_KINDS])} For a folder, write ${given}/`,
  );
}

export function renderGuardReport({ findings, files, base }: GuardReport): string {
  const lines = findings.flatMap((one) => [
    `${one.verdict.padEnd(8)} ${oneLine(describeFinding(one))} (${one.kind})`,
    ...(one.code ? [`           ${oneLine(one.code, 120)}`] : []),
  ]);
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
