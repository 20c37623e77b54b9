// Leaves alone the failures that the base has too.
import { type Examination, joinParts } from '../round';
import { listErrors } from './describe';
import { type ErrorSite, sitesOf, subtractErrors } from './sites';

/** By base and command. What a commit does stays the same, so each is asked once. */
const known = new Map<string, ErrorSite[]>();

/** `examineBase` runs the given failures on the base, and gives the errors of each by its command. */
export async function leaveOldFailures(
  examinations: Examination[],
  { base, workspace }: { base: string; workspace: string },
  examineBase: (failed: Examination[]) => Promise<Map<string, ErrorSite[]>>,
): Promise<Examination[]> {
  const keyOf = ({ command, cwd }: Examination) => JSON.stringify([base, cwd, command]);
  const failed = examinations.flatMap((one) => one.parts ?? one).filter(({ passed }) => !passed);
  const unknown = failed.filter((one) => !known.has(keyOf(one)));
  if (unknown.length > 0) {
    const found = await examineBase(unknown);
    for (const one of unknown) known.set(keyOf(one), found.get(one.command) ?? []);
  }

  function narrow(examination: Examination): Examination {
    if (examination.parts) return joinParts(examination, examination.parts.map(narrow));
    const { passed, exitCode, diagnosis } = examination;
    // Errors that were not read cannot be compared.
    if (passed || exitCode === null || diagnosis?.omitted) return examination;
    const all = sitesOf(examination, workspace);
    const errors = subtractErrors(all, known.get(keyOf(examination)) ?? []);
    if (errors.length === all.length) return examination;
    const fresh = new Set(errors);
    const [first] = errors;
    return {
      ...examination,
      passed: first === undefined,
      old: all.filter((one) => !fresh.has(one)),
      digest: listErrors(errors, { whole: true }),
      diagnosis: diagnosis && {
        ...diagnosis,
        diagnostics: errors,
        fingerprint: null,
        summary: first?.message.split('\n')[0] ?? '',
      },
      outcome: undefined,
    };
  }
  return examinations.map(narrow);
}
