// A program of its own, as the workspace's TypeScript may need much memory. Each line of its input has a fix and a file.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import type * as TypeScript from 'typescript';

const services = new Map<string, { files: Set<string>; service: TypeScript.LanguageService }>();
const versions = new Map<string, number>();

for (const line of readFileSync(0, 'utf8').split('\n')) {
  const [fixId, file] = [line.slice(0, line.indexOf(' ')), line.slice(line.indexOf(' ') + 1)];
  const ts = createRequire(file)('typescript') as typeof TypeScript;
  // TypeScript 7 has no language service in JavaScript.
  const service = typeof ts.createLanguageService === 'function' ? findService(ts, file) : undefined;
  const fix = service?.getCombinedCodeFix(
    { type: 'file', fileName: file },
    fixId,
    ts.getDefaultFormatCodeSettings(),
    {},
  );
  const changes = fix?.changes.find(({ fileName }) => resolve(fileName) === file)?.textChanges ?? [];
  if (changes.length > 0) applyChanges(file, changes);
}

/** That of the nearest configuration which has the file. */
function findService(ts: typeof TypeScript, file: string): TypeScript.LanguageService | undefined {
  for (let folder = dirname(file); folder !== dirname(folder); folder = dirname(folder)) {
    for (const name of readdirSync(folder).filter(
      (one) => /^tsconfig.*\.json$/.test(one) && one !== 'tsconfig.base.json',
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

function applyChanges(file: string, changes: readonly TypeScript.TextChange[]): void {
  const [, mark = '', original = ''] = /^(\ufeff?)(.*)$/s.exec(readFileSync(file, 'utf8')) ?? [];
  if (original.includes('\ufffd')) return;
  const ending = original.includes('\r\n') ? '\r\n' : '\n';
  const text = changes
    .toSorted((a, b) => b.span.start - a.span.start)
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
