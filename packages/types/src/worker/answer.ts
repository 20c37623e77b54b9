import { messageOf } from '#disk';
import { FileView } from '../files/view';
import { applyFixes } from '../fixes/apply-fixes';
import { NativeCompiler } from '../native/compiler';
import type { Compiler } from '../program/compiler';
import { describeSpans } from '../program/describe';
import { listErrors } from '../program/errors';
import { findConfig } from '../program/find-config';
import { resolveNames } from '../program/resolve';
import type { Installation } from '../questions';
import { ServiceCompiler } from '../service/compiler';
import type { Answer, Question, Reply, Request } from './protocol';

const files = new FileView();
const compilers = new Map<string, Compiler>();

export function answerRequest({ addressed, standIns }: Request): Reply {
  files.reset(standIns);
  const problems: string[] = [];
  const answers = addressed.map(({ question, typescript }) => {
    try {
      return typescript && answerQuestion(question, loadCompiler(typescript));
    } catch (error) {
      problems.push(`${question.path}: ${messageOf(error)}`);
      return undefined;
    }
  });
  return { answers, problems };
}

function answerQuestion(question: Question, compiler: Compiler): Answer {
  const path = files.followLinks(question.path);
  if (question.type === 'errors') return listErrors({ ...question.call, config: path }, compiler);
  if (question.type === 'describe' && question.spans.length === 0) return [];

  const scope = question.type === 'resolve' ? question.scope : 'whole';
  const config = findConfig(path, compiler, files, scope);
  switch (question.type) {
    case 'describe':
      return describeSpans(path, question.spans, compiler.openProgram(config), files);
    case 'resolve':
      return resolveNames(path, question.names, compiler.openProgram(config, scope), files);
    case 'file-errors':
      return compiler.openProgram(config).listFileErrors(path);
    case 'fix':
      if (!(compiler instanceof ServiceCompiler)) throw new Error('this TypeScript has no code fixes');
      return applyFixes(question.fixes, { path, project: compiler.openProject(config), files });
  }
}

function loadCompiler({ folder, api }: Installation): Compiler {
  const known = compilers.get(folder);
  if (known) return known;
  const compiler = api === 'native' ? new NativeCompiler(folder, files) : new ServiceCompiler(folder, files);
  compilers.set(folder, compiler);
  return compiler;
}
