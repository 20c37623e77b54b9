import { scrubberFor } from '#core';
import { plainText } from '#diagnose';
import { type Filter, type StoredInstinct, listInstincts, select, learningPathsOf } from '#learning';
import { oneLine } from '#terminal';
import { here } from '../../console/output';

/** The instincts that pass a filter. A file that cannot be read is named on stderr. */
export function selected(filter: Filter): StoredInstinct[] {
  const place = here();
  const { instincts, faults } = listInstincts(place);
  for (const fault of faults) process.stderr.write(`Passed over: ${oneLine(fault)}\n`);
  return select(learningPathsOf(place), instincts, filter);
}

export function asData({ fields, body, stated, lastSeen, ...known }: StoredInstinct) {
  return scrubberFor(process.env, {}).value({
    ...fields,
    sightings: Number(fields.sightings ?? known.evidence.length),
    ...known,
  });
}

export function standingOf(one: StoredInstinct): string {
  const { approved, scope, status, confidence, fields } = one;
  const filled = Math.round(confidence * 10);
  const about = [
    scope === 'project' ? `project ${oneLine(fields.project ?? '')}` : scope,
    scope !== 'global' && (approved ? 'team' : 'local'),
    fields.domain && oneLine(fields.domain),
    status !== 'active' && status,
    ...(['shown', 'helped', 'harmed', 'confirmed', 'contradicted'] as const).map(
      (key) => one[key] && `${key} ${one[key]}`,
    ),
  ];
  const bar = '█'.repeat(filled) + '░'.repeat(10 - filled);
  return `${bar} ${Math.round(confidence * 100)}%  ${about.filter(Boolean).join(', ')}`;
}

/** What a person approves must be what is replayed, so a control character is shown and not dropped. */
export function print(...lines: string[]): void {
  const text = scrubberFor(process.env, {}).text(lines.join('\n'));
  process.stdout.write(`${plainText(text.replaceAll('\x1b', '^[').replaceAll('\r', '^M'))}\n`);
}
