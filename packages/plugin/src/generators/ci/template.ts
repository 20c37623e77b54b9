import { describeCommand } from '#disk';
import type { AgentNeeds } from './agents';
import type { SetUp } from './set-up';

export interface Setting extends SetUp, AgentNeeds {
  branch: string;
  publish: 'none' | 'commit' | 'pull-request';
  reviews: { target: string; projects: string[] }[];
}

const OWN_PULL_REQUEST = 'github.event.pull_request.head.repo.full_name == github.repository';
const OWN_CODE = `(github.event_name == 'push' || ${OWN_PULL_REQUEST})`;
const NEEDS_HEALING = "failure() && steps.checks.outcome == 'failure' && github.event_name != 'merge_group'";
const expression = (text: string) => `\${{ ${text} }}`;

export function actionsWorkflow(setting: Setting): string {
  const { branch, node, install, exec, usesUv, publish } = setting;
  return `name: knack

on:
  push:
    branches: [${JSON.stringify(branch)}]
  pull_request:
  merge_group:

permissions:
  actions: read
  contents: read

concurrency:
  group: knack-${expression('github.ref')}
  cancel-in-progress: ${expression("github.event_name == 'pull_request'")}

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    outputs:
      patched: ${expression('steps.report.outputs.patched')}
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${expression('github.event.pull_request.head.sha || github.sha')}
          fetch-depth: 0
          persist-credentials: false
      # After a push, the base is the last commit that passed.
      - uses: nrwl/nx-set-shas@v5
        id: base
        with:
          main-branch-name: ${JSON.stringify(branch)}
      - name: Check every project, as no commit has passed yet
        if: ${expression("steps.base.outputs.noPreviousBuild == 'true'")}
        run: echo "SCOPE=--all" >> "$GITHUB_ENV"
      - uses: actions/setup-node@v5
        with:
          ${node}
          package-manager-cache: false${usesUv ? '\n      - uses: astral-sh/setup-uv@v7\n      - run: uv sync --locked --all-packages' : ''}
      - name: Install
        run: ${install}${reviewing(setting)}
      - name: Check
        id: checks
        run: ${exec} knack heal --check $SCOPE${setting.reviews.length === 0 ? installingPrograms(setting, NEEDS_HEALING) : ''}
      # A fork's code is given no secret, so only the tools' own fixers and known fixes can mend it.
      - name: Heal
        if: ${expression(NEEDS_HEALING)}${secretsOf(setting)}
        run: ${exec} knack heal $SCOPE
      - name: Report
        id: report
        if: ${expression("!cancelled() && steps.checks.outcome != 'skipped'")}
        run: |
          ${exec} knack ci run --to "$RUNNER_TEMP/knack"
          if [ -s "$RUNNER_TEMP/knack/heal.patch" ]; then echo patched=true >> "$GITHUB_OUTPUT"; fi
      - uses: actions/upload-artifact@v7
        if: ${expression("failure() && steps.report.outcome == 'success'")}
        with:
          name: knack
          path: ${expression('runner.temp')}/knack
${publish === 'none' ? '' : publishing(publish)}`;
}

function secretsOf({ keys }: Setting): string {
  const lines = keys.map((key) => `\n          ${key}: ${expression(`${OWN_CODE} && secrets.${key} || ''`)}`);
  return keys.length > 0 ? `\n        env:${lines.join('')}` : '';
}

/** A step of its own, so that the programs' install scripts see no secret. npm 12 runs only those that are named. */
function installingPrograms({ programs }: Setting, condition?: string): string {
  if (programs.length === 0) return '';
  return `
      - name: Install the agents${condition ? `\n        if: ${expression(condition)}` : ''}
        run: npm install --global --allow-scripts=${programs.join(',')} ${programs.join(' ')}`;
}

function reviewing(setting: Setting): string {
  const commands = setting.reviews.map(({ target, projects }) =>
    describeCommand(['nx', 'run-many', '-t', target, '-p', projects.join(','), '--input', 'scope=branch']),
  );
  if (commands.length === 0) return '';
  return `${installingPrograms(setting)}
      - name: Review
        if: ${expression(OWN_PULL_REQUEST)}
        continue-on-error: true${secretsOf(setting)}
        run: |
          unset GITHUB_STEP_SUMMARY${commands.map((command) => `\n          ${setting.exec} ${command}`).join('')}`;
}

function publishing(how: 'commit' | 'pull-request'): string {
  const isCommit = how === 'commit';
  const token = expression('secrets.KNACK_TOKEN || github.token');
  const when = isCommit ? OWN_PULL_REQUEST : `${OWN_CODE} && !startsWith(github.head_ref, 'knack/heal-')`;
  const finish = isCommit
    ? 'git push origin "HEAD:refs/heads/$BRANCH"'
    : `git push origin "HEAD:refs/heads/knack/heal-$GITHUB_RUN_ID"
          gh pr create --base "$BRANCH" --head "knack/heal-$GITHUB_RUN_ID" --title 'Mend the failing checks' --body-file "$RUNNER_TEMP/knack/summary.md"`;
  return `
  # The one job that may write runs none of the repository's code.
  publish:
    needs: checks
    if: ${expression(`!cancelled() && needs.checks.outputs.patched == 'true' && ${when}`)}
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: write${isCommit ? '' : '\n      pull-requests: write'}
    steps:
      # CI starts by itself on what is pushed with KNACK_TOKEN, and not with the job's own token.
      - uses: actions/checkout@v5
        with:
          ref: ${expression('github.event.pull_request.head.sha || github.sha')}
          token: ${token}
      - uses: actions/download-artifact@v8
        with:
          name: knack
          path: ${expression('runner.temp')}/knack
      - name: Publish
        env:
          BRANCH: ${expression('github.head_ref || github.ref_name')}${isCommit ? '' : `\n          GH_TOKEN: ${token}`}
        run: |
          git apply --index "$RUNNER_TEMP/knack/heal.patch"
          git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' commit -m 'Mend the failing checks'
          ${finish}
`;
}
