export interface Setting {
  packageManager: string;
  branch: string;
  pipeline: string;
  heal: string;
  /** The variables that hold the agents' keys. */
  keys: string[];
  publish: 'none' | 'commit' | 'pull-request';
}

const INSTALL: Record<string, string> = {
  npm: 'npm ci',
  pnpm: 'command -v pnpm || npm install --global pnpm; pnpm install --frozen-lockfile',
  yarn: 'corepack enable && yarn install --frozen-lockfile',
  bun: 'npm install --global bun && bun install --frozen-lockfile',
};

const OWN_CODE =
  "(github.event_name == 'push' || github.event.pull_request.head.repo.full_name == github.repository)";
const expression = (text: string) => `\${{ ${text} }}`;

export function actionsWorkflow({ packageManager, branch, pipeline, heal, keys, publish }: Setting): string {
  const secrets = keys
    .map((key) => `\n          ${key}: ${expression(`${OWN_CODE} && secrets.${key} || ''`)}`)
    .join('');
  return `name: knack

on:
  push:
    branches: [${JSON.stringify(branch)}]
  pull_request:

permissions:
  contents: read

concurrency:
  group: knack-${expression('github.ref')}
  cancel-in-progress: ${expression("github.event_name == 'pull_request'")}

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    outputs:
      patched: ${expression('steps.patch.outputs.patched')}
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${expression('github.event.pull_request.head.sha || github.sha')}
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - name: Install
        run: ${INSTALL[packageManager] ?? INSTALL.npm}
      - name: Find the base
        env:
          BASE: ${expression('github.event.pull_request.base.sha || github.event.before')}
        run: |
          git cat-file -e "$BASE" 2>/dev/null || BASE=$(git rev-list --max-parents=0 HEAD | tail -n 1)
          echo "NX_BASE=$BASE" >> "$GITHUB_ENV"
      - name: Check
        id: checks
        run: npx nx affected -t ${pipeline}
      - name: Report the checks
        if: ${expression("!cancelled() && steps.checks.outcome != 'skipped'")}
        run: npx knack ci checks --target ${pipeline}
      # A fork's code is given no secret, so only the tools' own fixers and known fixes can mend it.
      - name: Heal
        id: heal
        if: ${expression("failure() && steps.checks.outcome == 'failure'")}${secrets && `\n        env:${secrets}`}
        run: |
          projects=$(npx nx show projects --affected --with-target ${pipeline} --sep ,)
          npx nx run-many -t ${heal} -p "$projects"
      - name: Report the repair
        id: patch
        if: ${expression("!cancelled() && steps.heal.outcome != 'skipped'")}
        run: |
          npx knack ci run --instincts-to "$RUNNER_TEMP/knack/instincts"
          git add --all
          git diff --cached --binary > "$RUNNER_TEMP/knack/heal.patch"
          if [ -s "$RUNNER_TEMP/knack/heal.patch" ]; then echo patched=true >> "$GITHUB_OUTPUT"; fi
      - uses: actions/upload-artifact@v5
        if: ${expression("!cancelled() && steps.patch.outcome == 'success'")}
        with:
          name: knack
          path: ${expression('runner.temp')}/knack
${publish === 'none' ? '' : publishing(publish)}`;
}

function publishing(how: 'commit' | 'pull-request'): string {
  const isCommit = how === 'commit';
  const finish = isCommit
    ? 'git push origin "HEAD:refs/heads/$BRANCH"'
    : `git push origin "HEAD:refs/heads/knack/heal-$GITHUB_RUN_ID"
          gh pr create --base "$BRANCH" --head "knack/heal-$GITHUB_RUN_ID" --title 'Mend the failing checks' --body "Made by run $GITHUB_RUN_ID. Read it before you merge."`;
  return `
  # The one job that may write runs none of the repository's code.
  publish:
    needs: checks
    if: ${expression(`!cancelled() && needs.checks.outputs.patched == 'true' && ${isCommit ? 'github.event.pull_request.head.repo.full_name == github.repository' : OWN_CODE}`)}
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: write${isCommit ? '' : '\n      pull-requests: write'}
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${expression('github.event.pull_request.head.sha || github.sha')}
      - uses: actions/download-artifact@v6
        with:
          name: knack
          path: ${expression('runner.temp')}/knack
      - name: Publish
        env:
          BRANCH: ${expression('github.head_ref || github.ref_name')}${isCommit ? '' : `\n          GH_TOKEN: ${expression('github.token')}`}
        run: |
          git apply --index "$RUNNER_TEMP/knack/heal.patch"
          git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' commit -m 'Mend the failing checks'
          ${finish}
`;
}
