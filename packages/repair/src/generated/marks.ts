// Which files a program writes: by their header or name, by `.gitattributes`, or as the output of a generating target.
import { join } from 'node:path';
import { isLockfile, listOutputs } from '#checks';
import { Scope, type TaskTree } from '#core';
import { listGitFiles, listPaths, readIfFile } from '#disk';
import { isMarkedGenerated, isSnapshot } from '#guard';
import type { GuardedStep } from '../state/step';
import { readGraph, toTreePath, toWorkspacePath } from '../state/workspace';

/** The name of a script or a target that writes files from others. */
export const GENERATES = /(?:^|[:_-])(?:(?:re|code|type)?gen(?:erate)?)(?:$|[:_A-Z-])/;
/** It is a check, runs until it is stopped, or reaches beyond the workspace. */
export const NO_GENERATOR =
  /check|verify|validate|watch|dev\b|serve|start|test|lint|deploy|publish|release|upload|push|clean/i;
/** It may write what a check compares with, or change more than files. Only a generated file's own word has it run. */
export const RISKY =
  /snap|baseline|suppress|migrat|seed|secret|cert|version|changelog|lock|(?<![a-z])(?:db|database|deps?|dependencies|keys?|env)(?![a-z])/i;

const ATTRIBUTES = [':(attr:linguist-generated)', ':(attr:linguist-generated=true)'];

interface Declared {
  byAttribute: Set<string>;
  outputs: Scope;
  /** The folders and files that those start at. */
  bases: string[];
  /** Absent until it is needed. */
  tracked?: Set<string>;
}

const declaredByTree = new WeakMap<TaskTree, Declared>();

/** `path` is of the tree. Without a text, the file is read. */
export function isGenerated(path: string, step: GuardedStep, given?: string): boolean {
  if (isLockfile(path) || isSnapshot(path)) return false;
  const text = given ?? readIfFile(join(step.tree.root, path));
  if (text === undefined) return false;
  const { byAttribute, outputs } = readDeclared(step);
  const isMarked =
    isMarkedGenerated(path, text) ||
    byAttribute.has(path) ||
    outputs.contains(toWorkspacePath(path, step) ?? '..');
  return isMarked && !isIgnored(path, step);
}

/** A repair reaches an ignored file only where its workflow lists that file, to have it edited. */
function isIgnored(path: string, step: GuardedStep): boolean {
  const { root } = step.tree;
  const declared = readDeclared(step);
  declared.tracked ??= new Set(listGitFiles(root, 'tracked'));
  return (
    !declared.tracked.has(path) &&
    listPaths(root, ['check-ignore', '-z', '--stdin'], { input: path }).length > 0
  );
}

export function listGenerated(step: GuardedStep): string[] {
  const { root } = step.tree;
  const worded = listPaths(root, [
    'grep',
    '-z',
    '-l',
    '-I',
    '-i',
    '--untracked',
    '-e',
    'generated',
    '-e',
    'do not edit',
  ]);
  const { byAttribute, outputs } = readDeclared(step);
  const named = listGitFiles(root, 'tracked').filter(
    (path) => isMarkedGenerated(path, '') || outputs.contains(toWorkspacePath(path, step) ?? '..'),
  );
  return [...new Set([...worded, ...named, ...byAttribute])].filter((path) => isGenerated(path, step));
}

/** What the generating targets declare and git ignores: the files that are there, or else the folder that is not. */
export function listIgnoredOutputs(step: GuardedStep): string[] {
  const { root } = step.tree;
  const bases = readDeclared(step).bases.map((base) => toTreePath(base, step));
  const input = bases.flatMap((base) => [base, `${base}/`]).join('\0');
  const ignored = bases.length > 0 ? listPaths(root, ['check-ignore', '-z', '--stdin'], { input }) : [];
  return [...new Set(ignored.map((base) => base.replace(/\/$/, '')))].flatMap((base) => {
    const files = listPaths(root, ['--literal-pathspecs', 'ls-files', '-z', '--others', '--', base]);
    return files.length > 0 ? files : base;
  });
}

function readDeclared(step: GuardedStep): Declared {
  const known = declaredByTree.get(step.tree);
  if (known) return known;
  const graph = readGraph(step);
  const outputs = graph.flatMap(({ name: project, folder, targets }) =>
    Object.keys(targets)
      .filter((target) => GENERATES.test(target) && !NO_GENERATOR.test(target))
      .flatMap((target) => listOutputs(graph, { project, target }))
      // A target may declare the whole folder in which it writes a few files.
      .filter(({ base, negated }) => negated || !['', folder, `${folder}/src`, 'src'].includes(base)),
  );
  const declared = {
    byAttribute: new Set(listGitFiles(step.tree.root, 'unignored', ATTRIBUTES)),
    outputs: new Scope(outputs),
    bases: outputs.filter(({ negated }) => !negated).map(({ base }) => base),
  };
  declaredByTree.set(step.tree, declared);
  return declared;
}
