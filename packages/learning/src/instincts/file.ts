import { basename } from 'node:path';
import { describeOtherVersion } from '#disk';
import { FIELD, readFields, renderField } from './fields';
import { codeLines, type Section, sectionsOf, textOf } from './markdown';

/** Not `version`, which other people's instincts use for their own. */
const FORMAT = 'knack_format';
const VERSION = '1';
const RULE = /^---[ \t]*$/;
const ACTION =
  /^(actions?|acción|ação|aktion|azione|eylem|действие|行动|行動|动作|操作|アクション|행동|동작):?$/i;
const EVIDENCE = /^(evidence|evidencia|evidência|preuves?|belege?|kanıt|证据|證據|根拠|証拠|근거|증거):?$/i;

/** One small lesson, as its Markdown file has it. */
export interface Instinct {
  id: string;
  trigger: string;
  /** What it had when the file was written. Use and time move it from there. */
  confidence: number;
  title: string;
  /** The whole Action section. A `diff` or `sh` block in it is what gets replayed. */
  action: string;
  evidence: string[];
  /** Every other field, known to us or not. */
  fields: Record<string, string>;
  /** All below the fields, as it was read. It is written back as it is, but for new evidence. */
  body?: string;
}

export function renderInstinct(instinct: Instinct): string {
  const { id, trigger, confidence, fields } = instinct;
  const head = Object.entries({ id, trigger, confidence: String(confidence), ...fields, [FORMAT]: VERSION });
  // To other readers of the format, a rule in the body would start the next instinct.
  const body = bodyOf(instinct).replace(/^([ \t]*)(\\*---[ \t]*)$/gm, '$1\\$2');
  return ['---', ...head.map(([key, value]) => renderField(key, value)), '---', '', body, ''].join('\n');
}

/** The instincts of a file, and what is wrong with each of the others in it. */
export function parseInstincts(stored: string, file: string): { instincts: Instinct[]; faults: string[] } {
  const lines = stored.split(/\r\n?|\n/);
  const heads = headsOf(lines);
  const found = { instincts: [] as Instinct[], faults: [] as string[] };
  if (heads.length === 0) found.faults.push(`${file}:1: it has no fields between two lines of "---".`);
  for (const [index, { start, end }] of heads.entries()) {
    const name = `${slugOf(basename(file).replace(/\.\w+$/, ''))}${heads.length > 1 ? `-${index + 1}` : ''}`;
    const read =
      end === undefined
        ? { at: -1, fault: 'its fields have no closing line of "---".' }
        : instinctOf(lines.slice(start + 1, end), lines.slice(end + 1, heads[index + 1]?.start), name);
    if ('fault' in read) found.faults.push(`${file}:${start + read.at + 2}: ${read.fault}`);
    else found.instincts.push(read);
  }
  return found;
}

/** The files that it cites, from the top of the working tree. */
export function filesOf({ fields }: Instinct): string[] {
  return Array.from(
    (fields.files ?? '').replace(/^\s*- /gm, ' ').matchAll(/"((?:\\.|[^"\\])*)"|([^\s,[\]"]+)/g),
    ([, quoted, bare]) => quoted ?? bare ?? '',
  );
}

/** Any text as a part of an id, and so of a file's name. */
export function slugOf(text: string, width = 100): string {
  const words = text.match(/[A-Za-z\d_]+/g) ?? [];
  return (
    words
      .join('-')
      .slice(0, width)
      .replace(/^_+|-$/g, '') || 'instinct'
  );
}

/** A rule starts an instinct only if an instinct's fields follow it. Any other is a part of a body. */
function headsOf(lines: readonly string[]): { start: number; end?: number }[] {
  const code = codeLines(lines);
  const rules = lines.flatMap((line, at) => (RULE.test(line) && !code[at] ? at : []));
  const heads = [];
  for (let index = 0; index < rules.length; index++) {
    const [start = 0, end] = [rules[index], rules[index + 1]];
    const all = lines.slice(start + 1, end);
    const heading = all.findIndex((line) => line.startsWith('## '));
    const given = all.slice(0, heading < 0 ? undefined : heading).filter((line) => !/^\s*(#|$)/.test(line));
    if (!FIELD.test(given[0]?.trim() ?? '')) continue;
    if (heads.length > 0 && !given.some((line) => /^\s*(id|trigger|confidence)\s*:/.test(line))) continue;
    const isClosed = heading < 0 && end !== undefined;
    heads.push({ start, end: isClosed ? end : undefined });
    if (isClosed) index++;
  }
  return heads;
}

function instinctOf(head: string[], below: string[], name: string): Instinct | { at: number; fault: string } {
  const read = readFields(head);
  const refuse = (key: string, fault: string) => ({ at: read.get(key)?.at ?? -1, fault });
  const {
    id: given,
    trigger = '',
    confidence = '',
    [FORMAT]: version,
    ...fields
  } = Object.fromEntries([...read].map(([key, { value }]) => [key, value]));
  const id = given || name;
  if (version !== undefined && version !== VERSION)
    return refuse(FORMAT, describeOtherVersion(version, VERSION, 'it'));
  if (!/^[A-Za-z\d][\w.-]{0,127}$/.test(id) || id.includes('..'))
    return refuse('id', `"${id}" cannot be an id. Use letters, digits, ".", "_" and "-".`);
  if (!trigger) return refuse('trigger', `"${id}" has no "trigger".`);
  const number = Number((confidence || '0.5').replace(/%$/, '').replace(',', '.'));
  const share = confidence.endsWith('%') || number >= 5 ? number / 100 : number;
  if (!(share >= 0 && share <= 1))
    return refuse('confidence', `"confidence" of "${id}" must be a number from 0 to 1, not "${confidence}".`);

  const text = below.slice(0, below.findLastIndex((line) => line.trim() && !RULE.test(line)) + 1).join('\n');
  const body = (version ? text.replace(/^([ \t]*)\\(\\*---[ \t]*)$/gm, '$1$2') : text).trim();
  const sections = sectionsOf(body);
  const title = sections.find(({ level }) => level === 1);
  const action =
    sections.find(({ heading, level }) => level === 2 && ACTION.test(heading)) ??
    sections.find((section) => !isEvidence(section) && textOf(section));
  return {
    id,
    trigger,
    confidence: share,
    title: title?.heading ?? id,
    action: action ? textOf(action) : (fields.action ?? ''),
    evidence: evidenceIn(sections),
    fields,
    body,
  };
}

function bodyOf({
  title,
  action,
  evidence,
  body = `# ${title}\n\n## Action\n\n${action}`,
}: Instinct): string {
  const sections = sectionsOf(body);
  if (evidenceIn(sections).join('\n') === evidence.join('\n')) return body;
  const others = sections.filter((section) => !isEvidence(section)).flatMap(({ lines }) => lines);
  return `${others.join('\n').trim()}\n\n## Evidence\n\n${evidence.map((line) => `- ${line}`).join('\n')}`;
}

function isEvidence({ level, heading }: Section): boolean {
  return level === 2 && EVIDENCE.test(heading);
}

function evidenceIn(sections: readonly Section[]): string[] {
  return textOf(sections.find(isEvidence))
    .split('\n')
    .flatMap((line) => line.replace(/^\s*[-*] /, '').trim() || []);
}
