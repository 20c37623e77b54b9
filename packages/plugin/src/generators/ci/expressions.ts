// What both jobs say in GitHub's language of expressions.
export const expression = (text: string) => `\${{ ${text} }}`;

export const OWN_PULL_REQUEST = 'github.event.pull_request.head.repo.full_name == github.repository';
export const OWN_CODE = `(github.event_name == 'push' || ${OWN_PULL_REQUEST})`;

/** A patch must fit the branch, and not GitHub's trial merge of it. */
export const HEAD_COMMIT = expression('github.event.pull_request.head.sha || github.sha');
export const ARTIFACT_FOLDER = `${expression('runner.temp')}/knack`;
