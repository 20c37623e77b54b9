// What is left for the user to do once the jobs are written.
import { PROGRAMS_FOLDER } from './programs';
import type { Setting } from './template';

export function listNextSteps({ keys, programs, publish }: Setting): string[] {
  const notes = [
    keys.length > 0
      ? `Give the repository these secrets: ${keys.join(', ')}.`
      : 'If your agent needs a key, add it to the step "Heal".',
  ];
  if (publish !== 'none')
    notes.push('For CI to run on a published repair, give the repository the secret KNACK_TOKEN.');
  if (keys.length > 0 || publish !== 'none')
    notes.push(
      'Secrets go in Settings > Secrets and variables > Actions. If you use Dependabot, store each under Dependabot too: its runs get no others.',
    );
  if (publish === 'pull-request')
    notes.push('Without KNACK_TOKEN, let Actions create pull requests, in Settings > Actions > General.');
  if (programs.length > 0)
    notes.push(`Commit ${PROGRAMS_FOLDER} too: its lockfile pins ${programs.join(', ')}.`);
  return notes;
}

export function describeAddedJobs(file: string, needs: string[], { reviews }: Setting): string[] {
  const notes = [
    `${file} now runs "knack heal" when one of these jobs fails: ${needs.join(', ')}.`,
    'If one of them is no check, take it out of "needs" in the job "knack".',
  ];
  return reviews.length > 0 ? [...notes, 'Reviews too run only after a failure.'] : notes;
}
