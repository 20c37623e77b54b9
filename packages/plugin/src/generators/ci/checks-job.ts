// The job that checks and heals. It runs the branch's code, so it may only read the repository.
import { stringify } from 'yaml';
import { describeCommand } from '#disk';
import { ACTIONS } from './actions';
import type { AgentNeeds } from './agents';
import { CACHE_ENV, RESTORE_CACHE, SAVE_CACHE } from './cache';
import { ARTIFACT_FOLDER, expression, HEAD_COMMIT, OWN_CODE, OWN_PULL_REQUEST } from './expressions';
import { renderProgramsStep } from './programs';
import { EXEC, renderInstallSteps, renderToolSteps, type SetUp } from './set-up';

export interface ChecksSetting extends SetUp, AgentNeeds {
  branch: string;
  reviews: { target: string; projects: string[] }[];
}

const NEEDS_HEALING = "failure() && steps.checks.outcome == 'failure' && github.event_name != 'merge_group'";
const SCOPE = '${CHECK_ALL:+--all}';

/** The job's keys, after its id and its name. */
export function renderChecksJob(setting: ChecksSetting): string {
  const exec = EXEC[setting.manager];
  const hasReviews = setting.reviews.length > 0;
  const installPrograms = renderProgramsStep(setting.programs, hasReviews ? OWN_CODE : NEEDS_HEALING);
  return `
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      actions: read # To find the last commit that passed.
      contents: read${CACHE_ENV}
    outputs:
      patched: ${expression("steps.report.outputs.patched == 'true' && steps.upload.outcome == 'success'")}
    steps:
      - uses: ${ACTIONS.checkout}
        with:
          ref: ${HEAD_COMMIT}
          fetch-depth: 0
          persist-credentials: false
      # After a push and in a merge queue, the base is the last commit that passed.
      - uses: ${ACTIONS.setShas}
        id: base
        with:
          main-branch-name: ${stringify(setting.branch).trim()}
          use-previous-merge-group-commit: false
      - name: Check every project, as no commit has passed yet
        if: ${expression("steps.base.outputs.noPreviousBuild == 'true'")}
        run: echo CHECK_ALL=true >> "$GITHUB_ENV"\
${renderToolSteps(setting)}${RESTORE_CACHE}${renderInstallSteps(setting)}\
${hasReviews ? installPrograms + renderReviewStep(setting) : ''}
      - name: Check
        id: checks
        run: ${exec} knack heal --check ${SCOPE}${SAVE_CACHE}${hasReviews ? '' : installPrograms}
      # A fork's code is given no secret, so only the tools' own fixers and known fixes can mend it.
      - name: Heal
        if: ${expression(NEEDS_HEALING)}${renderSecrets(setting)}
        run: ${exec} knack heal ${SCOPE}
      - name: Report
        id: report
        if: ${expression("!cancelled() && steps.checks.outcome != 'skipped'")}
        run: |
          ${exec} knack ci run --to "$RUNNER_TEMP/knack"
          if [ -s "$RUNNER_TEMP/knack/heal.patch" ]; then echo patched=true >> "$GITHUB_OUTPUT"; fi
      - uses: ${ACTIONS.uploadArtifact}
        id: upload
        if: ${expression("failure() && steps.report.outcome == 'success'")}
        with:
          name: knack
          path: ${ARTIFACT_FOLDER}
          overwrite: true`;
}

function renderSecrets({ keys }: ChecksSetting): string {
  const lines = keys.map((key) => `\n          ${key}: ${expression(`${OWN_CODE} && secrets.${key} || ''`)}`);
  return keys.length > 0 ? `\n        env:${lines.join('')}` : '';
}

function renderReviewStep(setting: ChecksSetting): string {
  const commands = setting.reviews.map(({ target, projects }) =>
    describeCommand(['nx', 'run-many', '-t', target, '-p', projects.join(','), '--input', 'scope=branch']),
  );
  const lines = commands.map((command) => `\n          ${EXEC[setting.manager]} ${command}`);
  return `
      - name: Review
        if: ${expression(OWN_PULL_REQUEST)}
        continue-on-error: true${renderSecrets(setting)}
        run: |
          unset GITHUB_STEP_SUMMARY${lines.join('')}`;
}
