// The expected ways in which a project's run ends badly. `describe.ts` has their words.

export type ProjectFailure =
  | { type: 'could-not-start'; message: string }
  | { type: 'not-cacheable' }
  | { type: 'not-in-cache'; target: string; output?: string }
  | { type: 'no-result'; target: string; output?: string }
  | { type: 'patch-refused'; fault: PatchFault }
  | { type: 'work-died' }
  | { type: 'changed-after-hash'; paths: string[] }
  | { type: 'not-all-its-own' }
  | { type: 'branch-switched'; run?: string }
  | { type: 'need-failed'; need: string }
  | ({ type: 'breaks-other'; other: string } & FailedCheck)
  | ({ type: 'check-fails' } & FailedCheck)
  | { type: 'tree-unsettled'; paths: string[] };

export interface FailedCheck {
  check: string;
  digest: string;
}

/** Why a patch from the cache must not be applied. */
export type PatchFault =
  | { type: 'unreadable'; reason: string }
  | { type: 'rejected' }
  | { type: 'outside-writes'; paths: string[] }
  | { type: 'writes-secret'; paths: string[] }
  | { type: 'does-not-fit'; paths: string[] }
  | { type: 'weakens'; weakenings: { path: string; reason: string }[] };
