// A coding program edits with tools of its own. It may copy the placeholder from its prompt, or a secret from a `.env`.
import { posix } from 'node:path';
import { AgentError } from '#agents';
import { type Change, scrubberFor, type SnapshotId } from '#core';
import { findCredentials, REDACTED } from '#diagnose';
import { askGit, isDotenvName } from '#disk';
import type { Step } from '../kinds/kind';

/** Takes back the edits since `before` that bring a secret or its placeholder into a file, and throws if there are any. */
export function refuseWrittenSecrets(before: SnapshotId, step: Step<unknown>): void {
  const { tree } = step;
  const refused = tree.edits(before, tree.takeSnapshot()).inside.flatMap((change) => {
    const fault = findFault(change, step);
    return fault ? { change, fault } : [];
  });
  if (refused.length === 0) return;

  const changes = refused.map(({ change }) => change);
  tree.takeBack(changes, { expected: changes.map(({ path }) => path) });
  throw new AgentError(
    refused
      .map(({ change, fault }) => `its edit of ${change.path} was taken back, as it ${fault}`)
      .join('; '),
  );
}

function findFault({ path, before, after }: Change, { tree, context }: Step<unknown>): string | undefined {
  const oldText = tree.text(before) ?? '';
  const newText = tree.text(after) ?? '';

  const isNewToRepository = (text: string) => !oldText.includes(text) && !isCommitted(text, tree.root);
  if (!isDotenvName(posix.basename(path)) && findCredentials(newText).some(isNewToRepository))
    return 'holds a secret from a .env file. Read the variable from the environment';

  if (newText.split(REDACTED).length <= oldText.split(REDACTED).length) return undefined;
  const hadSecret = scrubberFor(context.env, context.inputs).text(oldText) !== oldText;
  // The repository's own code may use the word.
  if (!hadSecret && isCommitted(REDACTED, tree.root)) return undefined;
  return `writes ${REDACTED}, which only stands for a hidden value. Leave such values as the files have them`;
}

function isCommitted(text: string, root: string): boolean {
  const search = ['grep', '--quiet', '--fixed-strings', '-f', '-', 'HEAD', '--', ':!*.knack/*'];
  return askGit(root, search, { input: text }) !== undefined;
}
