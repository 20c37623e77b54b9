// `@ast-grep/lang-python` has an install script, which pnpm refuses. So the build copies its grammars beside this file.
import { existsSync } from 'node:fs';
import { join } from 'node:path';

const SYSTEMS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'macOS',
  linux: 'Linux',
  win32: 'Windows',
};

/** Absent on a machine that no grammar was built for. */
export function findPythonGrammar() {
  const machine = `${SYSTEMS[process.platform]}-${process.arch.toUpperCase()}`;
  const libraryPath = join(findPackage(), 'prebuilds', `prebuild-${machine}`, 'parser.so');
  if (!existsSync(libraryPath)) return undefined;
  return { libraryPath, extensions: ['py'], languageSymbol: 'tree_sitter_python', expandoChar: 'µ' };
}

function findPackage(): string {
  const isSource = __filename.endsWith('.ts');
  return isSource
    ? join(__dirname, '../../../../node_modules/@ast-grep/lang-python')
    : join(__dirname, 'lang-python');
}
