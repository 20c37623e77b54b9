// As much of TypeScript 7.1's API as is used. Its own declarations would make it a dependency.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type * as TypeScript from 'typescript';
import type { Checker, Config, Vocabulary } from '../program/compiler';

export interface NodeHandle {
  resolve(): TypeScript.NamedDeclaration | undefined;
}

export interface NativeDiagnostic {
  code: number;
  category: number;
  text: string;
  messageChain?: NativeDiagnostic[];
  fileName?: string;
  startPosition?: { line: number; character: number };
}

type DiagnosticKind = 'ConfigFileParsing' | 'Syntactic' | 'Program' | 'Global' | 'Semantic' | 'Declaration';

export interface NativeProject {
  checker: Checker;
  program: Record<`get${DiagnosticKind}Diagnostics`, (path?: string) => NativeDiagnostic[]> & {
    getSourceFile(path: string): TypeScript.SourceFile | undefined;
  };
}

export interface Snapshot {
  getConfiguredProject(config: string): NativeProject | undefined;
  dispose(): void;
}

export interface Client {
  parseConfigFile(path: string): {
    fileNames: string[];
    options: Config['options'];
    projectReferences?: { path: string }[];
  };
  createSnapshot(changes: {
    openProjects: string[];
    fileNotifications: { invalidateAll: boolean };
  }): Snapshot;
}

export interface NativeApi extends Vocabulary, Pick<typeof TypeScript, 'DiagnosticCategory'> {
  API: new (options: { cwd: string; fs: object }) => Client;
  /** What a callback for the file system gives to leave the matter to the native process. */
  serverFS: Record<'useOS' | 'error', unknown>;
  sortAndDeduplicateDiagnostics(diagnostics: NativeDiagnostic[]): NativeDiagnostic[];
}

export function loadNativeApi(folder: string): NativeApi {
  // A package can import itself by its name, also where it is installed under an alias.
  const load: (name: string) => object = createRequire(join(folder, 'package.json'));
  return { ...load('typescript/ast'), ...load('typescript/fs'), ...load('typescript/sync') } as NativeApi;
}
