// The jobs as a workflow of their own, or as an addition to the repository's.
import { stringify } from 'yaml';
import { type ChecksSetting, renderChecksJob } from './checks-job';
import { expression } from './expressions';
import { type Publishing, renderPublishJob } from './publish-job';

export interface Setting extends ChecksSetting {
  publish: Publishing | 'none';
}

export const ADDED_JOBS = { checks: 'knack', publish: 'knack-publish' };

const CONCURRENCY_GROUP = `group: knack-${expression('github.ref')}`;
const CANCEL_STALE_RUN = `cancel-in-progress: ${expression("github.event_name == 'pull_request'")}`;

/** The repository's workflow may have other defaults. */
const DEFAULTS = `
    defaults:
      run:
        shell: bash
        working-directory: .`;

export function renderWorkflow(setting: Setting): string {
  const { branch, publish } = setting;
  const checksJob = `  checks:\n    name: checks${renderChecksJob(setting)}\n`;
  const publishJob =
    publish === 'none' ? '' : `\n  publish:\n    name: publish${renderPublishJob(publish, 'checks')}\n`;
  return `name: knack

on:
  push:
    branches: [${JSON.stringify(branch)}]
  pull_request:
  merge_group:

permissions: {}

concurrency:
  ${CONCURRENCY_GROUP}
  ${CANCEL_STALE_RUN}

jobs:
${checksJob}${publishJob}`;
}

/** Jobs that start when one of the needed jobs has failed, as entries of `jobs`. */
export function renderJobsAfter(setting: Setting, needs: string[]): string {
  const { branch, publish } = setting;
  const isMainPush = `github.event_name == 'push' && github.ref == 'refs/heads/${branch.replaceAll("'", "''")}'`;
  const checksJob = `  ${ADDED_JOBS.checks}:
    name: ${ADDED_JOBS.checks}
    needs:${needs.map((job) => `\n      - ${stringify(job).trim()}`).join('')}
    # Other events, such as pull_request_target, would give a stranger's code the secrets.
    if: ${expression(`failure() && (github.event_name == 'pull_request' || (${isMainPush}))`)}
    concurrency:
      ${CONCURRENCY_GROUP}
      ${CANCEL_STALE_RUN}${DEFAULTS}${renderChecksJob(setting)}\n`;
  if (publish === 'none') return checksJob;
  return `${checksJob}
  ${ADDED_JOBS.publish}:
    name: ${ADDED_JOBS.publish}${DEFAULTS}${renderPublishJob(publish, ADDED_JOBS.checks)}\n`;
}
