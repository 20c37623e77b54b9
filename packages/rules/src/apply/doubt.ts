/** Why a rule that is meant for an error leaves it alone. */
export type Doubt =
  | 'no-fit'
  | 'other-type'
  | 'counter-example'
  | 'rules-disagree'
  | 'one-example'
  | 'evaluates-differently'
  | 'drops-code'
  | 'name-clash'
  | 'public-name'
  | 'unknown-callers'
  | 'unknown-import'
  | 'secret'
  | 'no-room';
