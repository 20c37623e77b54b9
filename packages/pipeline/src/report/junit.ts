import type { PipelineResult, StageResult } from './result';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
/** What XML 1.0 cannot hold, even as an entity. */
const FORBIDDEN = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** One suite for the project, and one case for each stage. */
export function renderJunit({ project, stages }: PipelineResult): string {
  const having = (...statuses: string[]) => stages.filter(({ status }) => statuses.includes(status)).length;
  const totals = attributes({
    name: project,
    tests: stages.length,
    failures: having('failed'),
    errors: 0,
    skipped: having('skipped', 'not-run'),
    time: stages.reduce((sum, { durationMs }) => sum + durationMs, 0) / 1000,
  });
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${totals}>`,
    `  <testsuite${totals}>`,
    ...stages.map((stage) => `    ${testCase(project, stage)}`),
    '  </testsuite>',
    '</testsuites>',
    '',
  ].join('\n');
}

function testCase(project: string, result: StageResult): string {
  const { stage, status, reason = '', durationMs, digest = '', diagnosis } = result;
  const start = `<testcase${attributes({ classname: project, name: stage, time: durationMs / 1000 })}`;
  if (status === 'passed') return `${start}/>`;
  if (status !== 'failed') {
    const message = status === 'skipped' ? reason : `not run: ${reason}`;
    return `${start}><skipped${attributes({ message })}/></testcase>`;
  }
  const failure = attributes({ message: reason, type: diagnosis?.category ?? stage });
  return `${start}><failure${failure}>${escape(digest)}</failure></testcase>`;
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => ` ${name}="${escape(String(value))}"`)
    .join('');
}

function escape(text: string): string {
  return text.replace(FORBIDDEN, '\ufffd').replace(/[&<>"]/g, (sign) => ENTITIES[sign] ?? sign);
}
