// The errors of a check, each with an identity that outlasts an edit elsewhere in its file.
import { resolve } from 'node:path';
import {
  type Category,
  type Diagnosis,
  type Diagnostic,
  type NxTask,
  shapeOf,
  steadyWordsOf,
} from '#diagnose';
import { groupBy, isFile, sha256, treePath } from '#disk';

/** It is JSON. */
export interface ErrorSite extends Diagnostic {
  /** Equal for the same error on another tree. Two like errors in one file share it. */
  id: string;
  /** The command that reported it. */
  check: string;
  category: Category;
  /** The library's change that explains it, once a repair has found that. */
  cause?: string;
}

interface Failure {
  command: string;
  cwd: string;
  task?: NxTask;
  exitCode: number | null;
  diagnosis: Diagnosis;
}

/** A check that failed has at least one. */
export function sitesOf(failure: Failure, workspace: string): ErrorSite[] {
  const { command, cwd, task, exitCode, diagnosis } = failure;
  const unexplained = exitCode === null ? 'It timed out, or was killed.' : diagnosis.summary;
  const found =
    exitCode !== null && diagnosis.diagnostics.length ? diagnosis.diagnostics : [{ message: unexplained }];
  const paths = new Map<string, string | undefined>();
  const pathOf = (file: string) => {
    const absolute = resolve(cwd, file.replace(/^file:\/\//, ''));
    if (!paths.has(file)) paths.set(file, isFile(absolute) ? treePath(workspace, absolute) : undefined);
    return paths.get(file);
  };

  return found.map((one: Diagnostic) => {
    const path = one.path ?? (one.file === undefined ? undefined : pathOf(one.file));
    const site = {
      ...one,
      path,
      project: one.project ?? task?.project,
      check: command,
      category: diagnosis.category,
    };
    return identifyError(site);
  });
}

/** A test is known by its name and by how it fails, and not by the values that it saw or the frame that threw. */
export function identifyError(site: Omit<ErrorSite, 'id'>): ErrorSite {
  const { check, path, code, test, message, file } = site;
  // tsc explains a mismatch only where it first meets it, so the lines after the first come and go.
  const steady = /^TS\d+$/.test(code ?? '') ? message.replace(/\n.*/s, '') : message;
  const parts =
    test === undefined ? [path ?? check, code, steadyWordsOf(steady, file)] : [check, test, shapeOf(message)];
  return { ...site, id: sha256(JSON.stringify(parts)).slice(0, 16) };
}

/** Those of some errors that others do not account for. Of like errors in one file, those on the same lines pair off first. */
export function subtractErrors(these: readonly ErrorSite[], those: readonly ErrorSite[]): ErrorSite[] {
  const unpaired = new Set(these);
  const unused = new Set(those);
  for (const keyOf of [({ id, line }: ErrorSite) => `${id}:${line}`, ({ id }: ErrorSite) => id]) {
    const waiting = groupBy(unused, keyOf);
    for (const one of unpaired) {
      const partner = waiting.get(keyOf(one))?.pop();
      if (partner) unpaired.delete(one);
      if (partner) unused.delete(partner);
    }
  }
  return [...unpaired];
}

/** Several tasks may report one error, as a library's type check and its build do. */
export function distinctErrors(errors: readonly ErrorSite[]): ErrorSite[] {
  const byPlace = new Map<string, ErrorSite>();
  for (const one of errors) {
    const key = `${one.id}:${one.line}:${one.column}`;
    if (!byPlace.has(key)) byPlace.set(key, one);
  }
  return [...byPlace.values()];
}
