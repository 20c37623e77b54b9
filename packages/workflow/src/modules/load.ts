import { existsSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, sep } from 'node:path';
import { createResolver, type Document, InputError, lineAt } from '#config';
import { messageOf, readFileText, type WorkspacePaths } from '#disk';
import { importsOf, parse } from '#syntax';

/** The user's code as we have loaded it. */
interface Module {
  exported: unknown;
  /** The file and all that it imports, other than packages. */
  files: string[];
}

/** Loads TypeScript or JavaScript with no build step, and afresh: the Nx daemon lives through edits. */
export async function loadModule(
  file: string,
  name: string,
  { workspace }: Pick<WorkspacePaths, 'workspace'>,
): Promise<Module> {
  const [{ createJiti }, workflow, core] = await Promise.all([
    import('jiti'),
    import('../public.js'),
    import('#core'),
  ]);
  const tsconfig = ['tsconfig.base.json', 'tsconfig.json']
    .map((base) => join(workspace, base))
    .find(existsSync);
  const jiti = createJiti(file, {
    moduleCache: false,
    // It would be kept in the temporary folder, where anyone could plant code.
    fsCache: false,
    tsconfigPaths: tsconfig ?? false,
    // These resolve in a folder that has not installed us, and are then the copy that is running.
    virtualModules: { 'nx-knack/workflow': workflow, 'nx-knack/core': core },
  });

  const resolver = createResolver({
    symlinks: true,
    ...(tsconfig && { tsconfig: { configFile: tsconfig } }),
  });
  const files = new Set([file]);
  for (const known of files) {
    const source = parse(known, readFileText(known));
    for (const { from: specifier } of source ? importsOf(source) : []) {
      if (isBuiltin(specifier) || specifier.startsWith('nx-knack')) continue;
      for (const found of resolver(known, specifier))
        if (!found.split(sep).includes('node_modules')) files.add(found);
    }
  }
  try {
    const loaded = await jiti.evalModule(readFileText(file), {
      filename: file,
      async: true,
      forceTranspile: true,
    });
    const { default: exported = loaded } = Object(loaded) as { default?: unknown };
    return { exported, files: [...files] };
  } catch (cause) {
    const trace = `${messageOf(cause)}\n${(cause as Error | undefined)?.stack}`;
    const line = /^:(\d+)/.exec(
      trace.split(file).find((part, index) => index > 0 && /^:\d/.test(part)) ?? '',
    )?.[1];
    throw new InputError(
      `${name}:${line ?? 1}: it could not be loaded: ${messageOf(cause).split('\n')[0]?.trim()}`,
      { cause },
    );
  }
}

/** Code has no tree of keys, so a line is found by looking for the task's id and then for each key. */
export function documentOf({ exported }: Module, text: string, name: string): Document {
  const lineOf: Document['lineOf'] = (path) => {
    let offset = 0;
    let data = exported;
    for (const key of path) {
      data = (Object(data) as Record<PropertyKey, unknown>)[key];
      const { id } = Object(data) as { id?: unknown };
      const word = String(typeof key === 'number' ? id : key).replace(/[^\w-]/g, '.');
      const found = text
        .slice(offset)
        .search(typeof key === 'number' ? `\\bid['"]?:\\s*['"\`]${word}['"\`]` : `\\b${word}['"]?\\s*:`);
      offset += Math.max(0, found);
    }
    return lineAt(text, offset);
  };
  return { name, data: exported, lineOf };
}
