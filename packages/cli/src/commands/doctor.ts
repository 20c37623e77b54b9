import { examine } from '#lab';
import { mark, oneLine, styleFor } from '#terminal';
import type { Flags } from '../console/flags';
import { EXIT, here, printJson } from '../console/output';

export async function doctor({ json, ask }: Flags & { ask?: string | true }): Promise<void> {
  const checks = await examine(here(), ask);
  const ok = checks.every((check) => check.ok !== false);
  process.exitCode = ok ? EXIT.succeeded : EXIT.failed;
  if (json) return printJson({ ok, checks });
  for (const { ok: good, subject, detail } of checks) {
    const sign = mark(good === null ? 'note' : good ? 'succeeded' : 'failed', styleFor(process.stdout));
    const lines = detail.split('\n').map((line) => oneLine(line));
    process.stdout.write(`${sign} ${oneLine(subject)}: ${lines.join('\n        ')}\n`);
  }
}
