// What writes a generated file. Only the workspace's own targets, scripts and programs are run, whatever a header says.
import { join, posix } from 'node:path';
import { type CheckResult, commandsOf, type ErrorSite, findProject } from '#checks';
import { callsIn, programsIn, scriptNamesIn } from '#diagnose';
import { describeCommand, isFile, readIfFile, treePath } from '#disk';
import { readHeader, stemOf } from '#guard';
import { upFrom } from '#pipeline';
import { FIXER_OPTIONS } from '../state/fixer';
import type { RepairStep } from '../state/step';
import { readGraph, toTreePath, toWorkspacePath } from '../state/workspace';
import { GENERATES, isGenerated, listGenerated, NO_GENERATOR, RISKY } from './marks';
import { type Generator, listScripts, type Script } from './scripts';

const INTERPRETERS: Record<string, string> = {
  js: 'node',
  cjs: 'node',
  mjs: 'node',
  sh: 'sh',
  py: 'python3',
};
/** As in "Run `pnpm update-docs`". It gives the name of the script or the target. */
const ADVICE =
  /(?<![>$] )\b(?:(?:npm|pnpm|yarn|bun)(?: run)?|nx(?: run(?:-many -t)?)?) (?:-\S+ )*([\w@/:.-]*\w)/g;
const UPDATES = /(?:^|[:_-])(?:update|sync|write|build)[:_-]|[:_-](?:update|sync|write)$/;
const STALE =
  /stale|out.?of.?(?:date|sync)|outdated|not (?:up.to.date|in sync)|regenerat|\bdiffers?\b|^diff /im;
const OF_PURPOSE = /^(?:check|verify|validate|update|sync|write|build|(?:re)?gen(?:erate)?)$/;
const MOST_GUESSED = 3;
const MOST_FILES_READ = 30;

export class Generators {
  private readonly byPath = new Map<string, Generator[]>();
  private generated?: string[];

  constructor(private readonly step: RepairStep) {}

  /** `path` is of the tree. */
  findFor(path: string): Generator[] {
    const found = this.byPath.get(path) ?? findWriters(toWorkspacePath(path, this.step) ?? path, this.step);
    this.byPath.set(path, found);
    return found;
  }

  /** Those that may mend a failure: it asks for one, or its errors are in or about a generated file. */
  findForFailure(failure: CheckResult): Generator[] {
    const folder =
      findProject(readGraph(this.step), failure.task?.project)?.folder ??
      treePath(this.step.workspace, failure.cwd) ??
      '';
    const { near, far } = listScripts(posix.join(folder, 'any'), this.step);
    const writers = [...near, ...far].filter(
      ({ key }) => (GENERATES.test(key) || UPDATES.test(key)) && !NO_GENERATOR.test(key) && !RISKY.test(key),
    );
    const paths = [
      ...new Set(failure.errors.flatMap(({ path }) => (path ? toTreePath(path, this.step) : []))),
    ];
    const files = [
      ...paths.filter((path) => isGenerated(path, this.step)),
      ...(writers.length > 0 ? this.listUsed(failure, paths) : []),
    ];
    const asked = findAskedFor(
      failure,
      near.filter((script) => writers.includes(script)),
    );
    return keepDistinct([
      ...(asked.length > 0 ? asked : findWritingForms(failure, this.step)).map((found) => ({
        ...found,
        isAskedFor: true,
      })),
      ...[...new Set(files)].slice(0, MOST_FILES_READ).flatMap((path) => this.findFor(path)),
    ]);
  }

  /** The generated files that a failure names, or that the files with its errors import. */
  private listUsed({ errors, digest, diagnosis }: CheckResult, paths: readonly string[]): string[] {
    const { root } = this.step.tree;
    if (diagnosis?.category === 'format' || diagnosis?.category === 'lint') return [];
    this.generated ??= listGenerated(this.step);
    const texts =
      this.generated.length > 0
        ? paths.slice(0, MOST_FILES_READ).map((path) => readIfFile(join(root, path)))
        : [];
    const specifiers = new Set(
      texts.flatMap((text) => text?.match(/(?<=['"][.@][^'"\s]*\/)[^'"\s/]+(?=['"])/g) ?? []).map(stemOf),
    );
    const names = new Set(
      errors.flatMap(({ message }: ErrorSite) => message.match(/(?<=['"])[A-Z]\w{2,}(?=['"<[])/g) ?? []),
    );
    const declaresName = (path: string) =>
      readIfFile(join(root, path))
        ?.match(/(?<=\b(?:interface|type|class|enum|const) )\w+/g)
        ?.some((name) => names.has(name));
    return this.generated.filter((path) => {
      const stem = stemOf(path) === 'index' ? posix.basename(posix.dirname(path)) : stemOf(path);
      return (
        digest.includes(posix.basename(path)) ||
        specifiers.has(stem) ||
        (names.size > 0 && declaresName(path))
      );
    });
  }
}

export function keepDistinct(generators: readonly Generator[]): Generator[] {
  return [...new Map(generators.map((generator) => [generator.name, generator])).values()];
}

/** By the surest sign that there is. `path` is of the workspace. */
function findWriters(path: string, step: RepairStep): Generator[] {
  const header = readHeader(readIfFile(join(step.workspace, path)) ?? '');
  const { near, far } = listScripts(path, step);
  const mayWrite = ({ key }: Script) => !NO_GENERATOR.test(key) && !/format|fix/.test(key);
  const [nearWriters, writers] = [near.filter(mayWrite), [...near, ...far].filter(mayWrite)];
  const candidates = writers.filter((script) => nearWriters.includes(script) || GENERATES.test(script.key));
  const program = findNamedProgram(header, path, step);
  const listPrograms = (script: Script) =>
    script.listCommands().flatMap(({ command, folder }) => programsIn(command, folder));
  const namesFile = (script: Script) =>
    [...script.listCommands().map(({ command }) => command), ...listPrograms(script).map(readIfFile)].some(
      (text) => text?.includes(posix.basename(path)),
    );
  // A build may run the generator too, among much else.
  const ranked = candidates.toSorted(
    (left, right) => Number(GENERATES.test(right.key)) - Number(GENERATES.test(left.key)),
  );

  const sure =
    ranked.find((script) => script.declares(path)) ??
    ranked.find((script) => isAdvised(script, header)) ??
    ranked.find((script) => program !== undefined && listPrograms(script).includes(program.file)) ??
    program ??
    ranked
      .filter(({ key }) => (GENERATES.test(key) || UPDATES.test(key)) && !RISKY.test(key))
      .find(namesFile);
  if (sure) return [sure];
  const guessed = nearWriters.filter(({ key }) => GENERATES.test(key) && !RISKY.test(key));
  const whole = guessed.find(({ key }) => /^\w+$/.test(key));
  return (whole ? [whole] : guessed.slice(0, MOST_GUESSED)).map((script) => ({ ...script, isGuessed: true }));
}

function isAdvised({ key, name }: Script, text: string): boolean {
  return [...text.matchAll(ADVICE)].some(([, advised]) => advised === key || name === `nx run ${advised}`);
}

/** As in "@generated by tools/gen.js". It runs from the folder that its path starts at. */
function findNamedProgram(
  header: string,
  path: string,
  { workspace }: RepairStep,
): (Generator & { file: string }) | undefined {
  for (const [written, extension = ''] of header.matchAll(
    /(?<=\b(?:by|run|running|with|node)\W{1,3})\w[\w./-]*\.(\w+)\b/gi,
  )) {
    const interpreter = Object.hasOwn(INTERPRETERS, extension) ? INTERPRETERS[extension] : undefined;
    const cwd = upFrom(posix.dirname(path).replace(/^\.$/, ''))
      .map((folder) => join(workspace, folder))
      .find(
        (folder) => isFile(join(folder, written)) && treePath(workspace, join(folder, written)) !== undefined,
      );
    if (!interpreter || cwd === undefined || join(cwd, written) === join(workspace, path)) continue;
    const run: Generator['run'] = ({ context }) =>
      context.run([interpreter, written], { ...FIXER_OPTIONS, cwd });
    return { name: `${interpreter} ${written}`, file: join(cwd, written), run };
  }
  return undefined;
}

/** A program of the workspace that is told to `--check` its files writes them when it is not. */
function findWritingForms(failure: CheckResult, step: RepairStep): Generator[] {
  const calls = (STALE.test(failure.output) ? commandsOf(failure, step) : []).flatMap(({ command, folder }) =>
    callsIn(command, folder),
  );
  return calls.flatMap(({ path, args, cwd }) => {
    const words = [path, ...args.filter((word) => word !== '--check')];
    const [program] = args.indexOf('--check') > 0 ? programsIn(describeCommand(words), cwd) : [];
    const name = program === undefined ? '' : posix.basename(program);
    if (!program || program.includes('node_modules') || NO_GENERATOR.test(name) || RISKY.test(name))
      return [];
    if (!readIfFile(program)?.includes('writeFile')) return [];
    return {
      name: describeCommand(words),
      run: ({ context }) => context.run(describeCommand(words), { ...FIXER_OPTIONS, cwd }),
    };
  });
}

/** A check for stale files says what to run, or has a twin that writes them, as `check-docs` has in `update-docs`. */
function findAskedFor({ command, cwd, task, output }: CheckResult, writers: readonly Script[]): Script[] {
  const getTopic = (key: string) => String(key.split(/[:_-]/).filter((word) => !OF_PURPOSE.test(word)));
  const keys = [...(task ? [task.target] : []), ...scriptNamesIn(command, cwd).map(({ name }) => name)];
  const checked = keys.filter((key) => /check|verify|validate/.test(key));
  const isTwin = ({ key }: Script) =>
    checked.some(
      (check) => getTopic(check) === getTopic(key) && (getTopic(key) !== '' || GENERATES.test(check)),
    );
  const found =
    writers.find((script) => isAdvised(script, output)) ??
    (STALE.test(output) ? writers.find(isTwin) : undefined);
  return found ? [found] : [];
}
