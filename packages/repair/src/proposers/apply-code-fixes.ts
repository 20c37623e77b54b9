// A program of its own, as the workspace's TypeScript may need much memory. Each line of its input has a fix, an error's code and a file.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import type * as TypeScript from 'typescript';

const services = new Map<string, { files: Set<string>; service: TypeScript.LanguageService }>();
const versions = new Map<string, number>();

for (const line of readFileSync(0, 'utf8').split('\n')) {
  const [, fixId = '', code = '', path = ''] = /^(\S+) TS(\d+) (.*)/.exec(line) ?? [];
  try {
    fixFile(resolve(path), fixId, Number(code));
  } catch (error) {
    console.error(`${path} is left as it is:`, error);
  }
}

function fixFile(file: string, fixId: string, code: number): void {
  const ts = createRequire(file)('typescript') as typeof TypeScript;
  // TypeScript 7 has no language service in JavaScript.
  const service = typeof ts.createLanguageService === 'function' ? findService(ts, file) : undefined;
  if (!service) return;
  const layout = ts.getDefaultFormatCodeSettings();
  try {
    applyChanges(
      file,
      service.getCombinedCodeFix({ type: 'file', fileName: file }, fixId, layout, {}).changes,
    );
  } catch {
    // It throws where two of its fixes overlap, so they are made one at a time.
    const listErrors = () => service.getSemanticDiagnostics(file).filter((error) => error.code === code);
    for (let rounds = listErrors().length; rounds > 0; rounds--) {
      const fixes = listErrors().flatMap(({ start = 0, length = 0 }) =>
        service.getCodeFixesAtPosition(file, start, start + length, [code], layout, {}),
      );
      applyChanges(file, fixes.find((fix) => [fix.fixId, fix.fixName].includes(fixId))?.changes ?? []);
    }
  }
}

/** That of the nearest configuration which has the file. */
function findService(ts: typeof TypeScript, file: string): TypeScript.LanguageService | undefined {
  for (let folder = dirname(file); folder !== dirname(folder); folder = dirname(folder)) {
    for (const name of readdirSync(folder).filter(
      (candidate) => /^tsconfig.*\.json$/.test(candidate) && candidate !== 'tsconfig.base.json',
    )) {
      const { files, service } = openProject(ts, join(folder, name));
      if (files.has(file)) return service;
    }
  }
  return undefined;
}

function openProject(ts: typeof TypeScript, config: string) {
  const known = services.get(config);
  if (known) return known;
  const parsed = ts.getParsedCommandLineOfConfigFile(
    config,
    {},
    { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} },
  );
  const { fileNames = [], options = {}, projectReferences } = parsed ?? {};
  const service = ts.createLanguageService({
    ...ts.sys,
    useCaseSensitiveFileNames: () => ts.sys.useCaseSensitiveFileNames,
    getCompilationSettings: () => options,
    getProjectReferences: () => projectReferences,
    getScriptFileNames: () => fileNames,
    getScriptVersion: (name) => String(versions.get(resolve(name)) ?? 0),
    getScriptSnapshot: (name) =>
      ts.sys.fileExists(name) ? ts.ScriptSnapshot.fromString(ts.sys.readFile(name) ?? '') : undefined,
    getDefaultLibFileName: ts.getDefaultLibFilePath,
  });
  const project = { files: new Set(fileNames.map((name) => resolve(name))), service };
  services.set(config, project);
  return project;
}

function applyChanges(file: string, fileChanges: readonly TypeScript.FileTextChanges[]): void {
  const changes = fileChanges.find(({ fileName }) => resolve(fileName) === file)?.textChanges ?? [];
  const [, mark = '', original = ''] = /^(\ufeff?)(.*)$/s.exec(readFileSync(file, 'utf8')) ?? [];
  if (changes.length === 0 || original.includes('\ufffd')) return;
  const ending = original.includes('\r\n') ? '\r\n' : '\n';
  const text = changes
    .toSorted((left, right) => right.span.start - left.span.start)
    .reduce(
      (result, { span, newText }) =>
        result.slice(0, span.start) +
        newText.replace(/\r?\n/g, ending) +
        result.slice(span.start + span.length),
      original,
    );
  writeFileSync(file, mark + text);
  versions.set(file, (versions.get(file) ?? 0) + 1);
}
