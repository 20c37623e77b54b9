// The type check of the source, and the declarations that users can reach from the package's exports.
import { isBuiltin } from 'node:module';
import { resolve } from 'node:path';
import ts from 'typescript';
import { manifest, packageOf } from './bundle.mjs';
import { sourceOf } from './packages.mjs';

/** Gives the errors as text, which is empty if there are none. */
export function checkAndDeclare() {
  const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
  const { fileNames, options, errors } = ts.parseJsonConfigFileContent(config, ts.sys, process.cwd());
  const program = ts.createProgram(fileNames, options);
  const diagnostics = [
    ...errors,
    ...program.getOptionsDiagnostics(),
    ...program.getSyntacticDiagnostics(),
    ...program.getGlobalDiagnostics(),
    ...program.getSemanticDiagnostics(),
  ];
  if (diagnostics.length === 0) diagnostics.push(...declareExports(program));
  return ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options));
}

function declareExports(program) {
  const exported = Object.values(manifest.exports).filter((file) => file.endsWith('.js'));
  const reached = new Set(exported.map((file) => resolve(sourceOf(file))));
  const diagnostics = [];
  for (const source of reached) {
    const write = (file, text) => {
      ts.sys.writeFile(file, text);
      for (const { fileName: specifier } of ts.preProcessFile(text).importedFiles) {
        if (/^[.#]/.test(specifier)) reached.add(resolveSource(specifier, source, program));
        else if (!isBuiltin(specifier) && !(packageOf(specifier) in manifest.dependencies))
          throw new Error(`${file} is public, and names a type of "${specifier}", which users do not get.`);
      }
    };
    diagnostics.push(...program.emit(program.getSourceFile(source), write, undefined, true).diagnostics);
  }
  return diagnostics;
}

function resolveSource(specifier, importer, program) {
  const { resolvedModule } = ts.resolveModuleName(specifier, importer, program.getCompilerOptions(), ts.sys);
  return resolve(resolvedModule.resolvedFileName);
}
