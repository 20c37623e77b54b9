// The errors of a call of `tsc`, which stops at the first stage that has any.
import type { CompilerError, TscCall } from '../questions';
import type { Compiler, Config } from './compiler';

export function listErrors(call: TscCall, compiler: Compiler): CompilerError[] {
  const configs = listInBuildOrder(call.config, compiler, new Set());
  if (!call.isBuild && configs.length > 1)
    throw new Error(
      'without --build, tsc reads what was last built of its references, and not their sources',
    );
  const isSolution = ({ files, references }: Config) => files.size === 0 && references.length > 0;
  const errors = configs
    .filter(([, config]) => !isSolution(config))
    .flatMap(([path, { options }]) => {
      const noEmit = call.noEmit || options.noEmit;
      return listErrorsOfProject(path, { ...options, noEmit }, compiler);
    });
  // Several projects may hold one file.
  return [...new Map(errors.map((error) => [JSON.stringify(error), error])).values()];
}

function listInBuildOrder(path: string, compiler: Compiler, seen: Set<string>): [string, Config][] {
  if (seen.has(path)) return [];
  seen.add(path);
  const config = compiler.readConfig(path);
  if (!config) throw new Error(`${path} cannot be read`);
  const upstream = config.references.flatMap((reference) => listInBuildOrder(reference, compiler, seen));
  return [...upstream, [path, config]];
}

function listErrorsOfProject(path: string, options: Config['options'], compiler: Compiler): CompilerError[] {
  const program = compiler.openProgram(path);
  let errors = program.listErrors('syntax');
  if (errors.length === 0) errors = program.listErrors('options');
  if (errors.length === 0) errors = program.listErrors('types');

  const emitsDespiteErrors = !options.noEmit && !options.noEmitOnError;
  const checksDeclarations =
    (options.declaration || options.composite) && (errors.length === 0 || emitsDespiteErrors);
  const declarationErrors = checksDeclarations ? program.listErrors('declarations') : [];
  return [...program.listErrors('config'), ...errors, ...declarationErrors];
}
