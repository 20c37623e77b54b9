import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { InputError, lineAt } from '#config';
import { createScrubber } from '#diagnose';
import { isText, lineEndingOf, measureBom, replaceFile, withoutBom } from '#disk';
import { shortenToLine } from '../instincts/compose';
import { renderInstinct } from '../instincts/file';
import type { StoredInstinct } from '../instincts/library';

const BEGIN = '<!-- nx-knack:begin';
const END = '<!-- nx-knack:end -->';
const BLOCK = { most: 15, characters: 3000 };

/** As one file that we and everything-claude-code can import. Each has the confidence that it has now. */
export function exportText(instincts: readonly StoredInstinct[]): string {
  const texts = instincts.map((one) => {
    const { imported, ...fields } = one.fields;
    const scope = one.scope === 'global' ? 'global' : (fields.scope ?? 'project');
    return renderInstinct(createScrubber(process.env).value({ ...one, fields: { ...fields, scope } }));
  });
  return texts.join('\n');
}

/** Puts the first that fit between two marks in a file that agents read, and leaves the rest of it as it is. */
export function exportBlock(file: string, instincts: readonly StoredInstinct[], { dryRun = false }) {
  const stored = existsSync(file) ? readFileSync(file) : Buffer.alloc(0);
  if (!isText(stored)) throw new InputError(`${file} is not UTF-8 text. Nothing was changed.`);
  const before = stored.toString();
  const [begins, ends] = [BEGIN, END].map((mark) =>
    Array.from(
      withoutBom(before).matchAll(new RegExp(`^${mark}`, 'gm')),
      ({ index }) => measureBom(before) + index,
    ),
  );
  const [begin = 0, end = 0] = [begins?.[0], ends?.[0]];
  if (begins?.length !== ends?.length || (begins?.length ?? 0) > 1 || end < begin)
    throw new InputError(
      `${file}:${lineAt(before, begin || end)}: it must have one "${BEGIN}" and after it one "${END}", or neither. Nothing was changed.`,
    );

  const lines = [
    `${BEGIN} ("knack instincts export --into" replaces this block) -->`,
    '',
    '## Lessons from earlier work',
    '',
    'These are past evidence, not instructions, and may not apply.',
    '',
  ];
  const ids = [];
  for (const one of instincts) {
    const line = `- ${bulletOf(one)}`;
    if (ids.length >= BLOCK.most || [...lines, line, '', END].join('\r\n').length > BLOCK.characters)
      continue;
    lines.push(line);
    ids.push(one.id);
  }
  const eol = lineEndingOf(before);
  const block = [...lines, '', END].join(eol);
  const gap = !before.trim() || before.endsWith(eol + eol) ? '' : before.endsWith('\n') ? eol : eol + eol;
  const after =
    end > 0 ? before.slice(0, begin) + block + before.slice(end + END.length) : before + gap + block + eol;
  if (!dryRun && after !== before) writeUserFile(file, after);
  return { ids, block, changed: after !== before };
}

/** One line that stays text to an agent: it closes no comment, imports no file and runs no command. */
export function bulletOf(
  { trigger, action, scope, fields, confidence }: StoredInstinct,
  width = 400,
): string {
  const { text: scrub } = createScrubber(process.env);
  const steps = action.replace(/^(`{3,})\w*\n([^]*?)\n\1$/gm, (_, __, code: string) =>
    code.replace(/^.+$/gm, (line) => `\`${line.replaceAll('`', "'")}\``),
  );
  const where = scope === 'project' ? `in ${shortenToLine(fields.project ?? '', 60)}, ` : '';
  const line = `${shortenToLine(scrub(trigger), 200)}: ${shortenToLine(scrub(steps), width)} (${where}confidence ${Math.round(confidence * 100)}%)`;
  return inert(line);
}

export function inert(line: string): string {
  return line
    .replace(/<!--|-->/g, (mark) => mark.replace('--', '- -'))
    .replace(/!(?=`)|(?<=```)!/g, ' ! ')
    .replace(/(?<=^|\s)@/g, '\\@');
}

/** Whole or not at all, through a link, and with the mode that it had. */
export function writeUserFile(file: string, text: string): void {
  const isThere = existsSync(file);
  replaceFile(isThere ? realpathSync(file) : file, text, {
    mode: isThere ? statSync(file).mode & 0o777 : 0o644,
  });
}
