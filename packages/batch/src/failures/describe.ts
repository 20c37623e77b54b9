import { describeMismatches, describeUnsettled, type Failure } from '#core';
import { nameSome } from '#terminal';
import type { PatchFault, ProjectFailure } from './failure';

export function describeFailure(failure: ProjectFailure): Failure {
  switch (failure.type) {
    case 'could-not-start':
      return { message: failure.message };
    case 'not-cacheable':
      return { message: 'its workflow cannot be cached, and --cached-only runs nothing' };
    case 'not-in-cache':
      return {
        message: `${failure.target} is not in the cache, and --cached-only runs nothing`,
        digest: failure.output,
      };
    case 'no-result':
      return { message: `Nx gave no result for ${failure.target}`, digest: failure.output };
    case 'patch-refused':
      return {
        message: `the cached patch was refused, and nothing was changed: ${describePatchFault(failure.fault)}`,
      };
    case 'work-died':
      return { message: 'the process that did the work died' };
    case 'changed-after-hash':
      return {
        message: `${nameSome(failure.paths)} changed after Nx had hashed the tree, so no result can be stored under that hash`,
      };
    case 'not-all-its-own':
      return {
        message:
          'the tree changed during the run in a way that may not be its own doing, so no result is stored',
      };
    case 'branch-switched': {
      const way = failure.run ? ` To apply them here, or after going back: knack apply ${failure.run}` : '';
      return {
        message: `another branch was checked out during the run, so its edits were not applied.${way}`,
      };
    }
    case 'need-failed':
      return { message: `it needs the edits of ${failure.need}, which failed` };
    case 'breaks-other':
      return {
        message: `its edits make the check \`${failure.check}\` of ${failure.other} fail, which passes without them`,
        digest: failure.digest,
      };
    case 'check-fails':
      return {
        message: `the check \`${failure.check}\` fails on the tree as it is now`,
        digest: failure.digest,
      };
    case 'tree-unsettled':
      return { message: describeUnsettled(failure.paths) };
  }
}

export function describePatchFault(fault: PatchFault): string {
  switch (fault.type) {
    case 'unreadable':
      return fault.reason;
    case 'rejected':
      return 'it was rejected';
    case 'outside-writes':
      return `it changes ${nameSome(fault.paths)}, outside "writes"`;
    case 'writes-secret':
      return `it writes a secret to ${nameSome(fault.paths)}, and that secret may have changed`;
    case 'does-not-fit':
      return describeMismatches(fault.paths);
    case 'weakens': {
      const ways = fault.weakenings.map(({ path, reason }) => `${path} ${reason}`);
      return `it weakens the checks: ${nameSome(ways)}. If it may, add the path to the workflow's "allow"`;
    }
  }
}
