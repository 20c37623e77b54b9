import { error, failure, type Parser } from '../output/reader';

export const git: Parser = [
  {
    pattern: /^CONFLICT \(([\w/ ]+)\): (?:Merge conflict in (.+)|(\S+))/,
    read({ 1: kind, 2: merged, 3: other, input }, reader) {
      reader.report({
        weight: 'error',
        category: 'git',
        file: merged ?? other,
        message: input,
        essence: `CONFLICT ${kind}`,
      });
    },
  },
  {
    pattern: /^! \[((?:remote )?rejected)\] [^(]*(.*)/,
    read({ 1: kind, 2: reason, input }, reader) {
      reader.report({ weight: 'error', category: 'git', message: input, essence: `${kind} ${reason}` });
    },
  },
  failure(
    /^(?:Automatic merge failed|error: (?:failed to push some refs|could not apply)|husky - .* (?:failed|exited))/,
    'git',
  ),
  {
    pattern: /^(?:fatal|error): (.*)/,
    read({ 1: words = '', input }, reader) {
      if (reader.category !== 'git' && !/\bgit\b|pathspec|Your local changes/.test(words)) return false;
      const files = words.endsWith(':') ? reader.takeIndented(20) : [];
      const essence = input.replace(/current branch \S+ has/, 'current branch has');
      const message = [input, ...files].join('\n');
      return reader.report({ weight: 'error', category: 'git', file: files[0], message, essence });
    },
  },
  error(
    /^(?:The following paths are ignored by|git: '.*' is not a git command|Author identity unknown)/,
    'git',
  ),
  {
    // `git status` says the same, so this is a cause only once the run is known to have failed.
    pattern: /^(?:nothing (?:added )?to commit|no changes added to commit)/,
    read: ({ input }, reader) => reader.report({ weight: 'hint', category: 'git', message: input }),
  },
];
