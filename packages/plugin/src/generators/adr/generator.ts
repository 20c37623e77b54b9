import { execFileSync } from 'node:child_process';
import { posix } from 'node:path';
import { type GeneratorCallback, logger, type Tree } from '@nx/devkit';
import {
  findRecord,
  folderOfRecords,
  nextRecord,
  renderRecord,
  type Shelf,
  type Status,
  withStatus,
} from '#batch';
import { InputError } from '#config';
import { askGit } from '#disk';
import { editText } from '../edit-file';
import { configOf } from '../workspace';

const SECTIONS = {
  '## Context and Problem Statement': '<!-- What is the question, and why must it be settled now? -->',
  '## Considered Options': '<!-- One line for each. -->',
  '## Decision Outcome': '<!-- Chosen option: "...", because ... -->',
  '### Consequences': '<!-- What becomes easier, and what harder? -->',
};

interface AdrOptions {
  title?: string | number;
  record?: string | number;
  status?: Exclude<Status, 'superseded'>;
  supersedes?: string | number;
  branch?: boolean;
  commit?: boolean;
}

export default function adr(tree: Tree, options: AdrOptions): GeneratorCallback | undefined {
  const { record, status, supersedes, branch } = options;
  const title = options.title?.toString().trim();
  if (!title === (record === undefined) || (!title && !status && supersedes === undefined))
    throw new InputError('Give a title for a new record, or move one on: --record=3 --status=accepted');
  const shelf: Shelf = {
    list: (folder) => tree.children(folder),
    read: (file) => tree.read(file, 'utf-8') ?? undefined,
  };
  const folder = folderOfRecords(shelf, configOf(tree).decisions?.folder);
  const file = title ? nextRecord(shelf, folder, title) : findRecord(shelf, folder, String(record));
  const old = supersedes === undefined ? undefined : findRecord(shelf, folder, String(supersedes));
  if (old === file) throw new InputError('A record cannot supersede itself.');

  const more = old && {
    '## More Information': `It supersedes [${posix.basename(old, '.md')}](${encodeURI(posix.basename(old))}).`,
  };
  if (title) tree.write(file, renderRecord(title, status ?? 'proposed', { ...SECTIONS, ...more }));
  else if (status) editText(tree, file, (text) => withStatus(file, text, status));
  if (old) editText(tree, old, (text) => withStatus(old, text, 'superseded', file));
  if (!branch && !options.commit) return undefined;

  const name = `adr/${posix.basename(file, '.md')}`;
  const current = askGit(tree.root, ['branch', '--show-current']);
  if (current === undefined) throw new InputError('--branch and --commit need a git repository.');
  const isNew = branch && current !== name;
  if (isNew && askGit(tree.root, ['rev-parse', '--verify', '--quiet', `refs/heads/${name}`]))
    throw new InputError(`The branch ${name} exists already. Switch to it, or leave out --branch.`);
  return () => {
    const git = (...args: string[]) =>
      execFileSync('git', ['--literal-pathspecs', ...args], { cwd: tree.root, stdio: 'inherit' });
    const files = old ? [file, old] : [file];
    if (isNew) git('switch', '--create', name);
    git('add', '--', ...files);
    // With --only, whatever else is staged stays staged and out of this commit.
    git(
      'commit',
      '--quiet',
      '--only',
      '--message',
      `Record ${posix.basename(file, '.md')} as ${status ?? 'proposed'}`,
      '--',
      ...files,
    );
    logger.info(`Committed ${files.join(' and ')}, and nothing else.`);
  };
}
