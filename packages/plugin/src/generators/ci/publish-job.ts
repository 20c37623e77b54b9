// The job that pushes a repair. The patch comes from a job that ran the branch's code, so it is not trusted.
import { ACTIONS } from './actions';
import { ARTIFACT_FOLDER, expression, HEAD_COMMIT, OWN_CODE, OWN_PULL_REQUEST } from './expressions';

const SUBJECT = 'Mend the failing checks';
const HEAL_BRANCH = 'knack/heal-';
const PUSH = "git -c credential.helper='!gh auth git-credential' push";

const WAYS = {
  commit: {
    condition: OWN_PULL_REQUEST,
    permissions: '',
    before: `
          if [ "$(git log -1 --format=%s)" = '${SUBJECT}' ]; then
            echo '::warning::The last commit is a repair, so this one is only an artifact. Two in a row could be a loop.'
            exit 0
          fi`,
    after: `
          # The lease refuses a branch that was moved or deleted since it was checked.
          ${PUSH} --force-with-lease="$BRANCH:$(git rev-parse HEAD~)" origin "HEAD:refs/heads/$BRANCH"`,
  },
  'pull-request': {
    condition: `${OWN_CODE} && !startsWith(github.head_ref, '${HEAL_BRANCH}')`,
    permissions: '\n      pull-requests: write # To open the pull request.',
    before: '',
    after: `
          head="${HEAL_BRANCH}$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT"
          ${PUSH} origin "HEAD:refs/heads/$head"
          gh pr create --base "$BRANCH" --head "$head" --title '${SUBJECT}' --body-file "$RUNNER_TEMP/knack/summary.md"`,
  },
};

export type Publishing = keyof typeof WAYS;

/** The job's keys, after its id and its name. */
export function renderPublishJob(publishing: Publishing, checksJob: string): string {
  const { condition, permissions, before, after } = WAYS[publishing];
  return `
    needs: ${checksJob}
    if: ${expression(`!cancelled() && needs.${checksJob}.outputs.patched == 'true' && ${condition}`)}
    runs-on: ubuntu-latest
    timeout-minutes: 5
    # This job may write, so it runs none of the repository's code.
    permissions:
      contents: write # To push the repair, also in a run of Dependabot's.${permissions}
    steps:
      - uses: ${ACTIONS.checkout}
        with:
          ref: ${HEAD_COMMIT}
          persist-credentials: false
      - uses: ${ACTIONS.downloadArtifact}
        with:
          name: knack
          path: ${ARTIFACT_FOLDER}
      - name: Publish
        env:
          BRANCH: ${expression('github.head_ref || github.ref_name')}
          # CI starts by itself on what is pushed with KNACK_TOKEN, and not with the job's own token.
          GH_TOKEN: ${expression('secrets.KNACK_TOKEN || github.token')}
        run: |
          [ -s "$RUNNER_TEMP/knack/heal.patch" ] || exit 0${before}
          git apply --index "$RUNNER_TEMP/knack/heal.patch"
          if ! git diff-index --cached --exit-code --name-status --ignore-submodules=none HEAD -- ':(icase).github'; then
            echo '::error::The repair touches .github, so it is not published. Read heal.patch in the artifact "knack".'
            exit 1
          fi
          # Without these words, Dependabot stops rebasing its branch.
          case $BRANCH in dependabot*) body='[dependabot skip]' ;; *) body='' ;; esac
          git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' commit -m '${SUBJECT}' -m "$body"${after}`;
}
