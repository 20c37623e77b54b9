import { installHooks, uninstallHooks } from '#learning';
import type { Flags } from '../console/flags';
import { here, printJson } from '../console/output';

export function install(client: string, flags: Flags & { gate?: boolean }): void {
  const result = installHooks(here(), client, flags);
  report(result, result.changed ? 'Installed in' : 'Installed already in', flags);
}

export function uninstall(client: string, flags: Flags): void {
  const result = uninstallHooks(here(), client);
  report(result, result.changed ? 'Removed from' : 'Not installed in', flags);
}

function report(result: { file: string; note?: string }, done: string, { json }: Flags): void {
  if (json) return printJson(result);
  process.stdout.write(`${done} ${result.file}.${result.note ? ` ${result.note}` : ''}\n`);
}
