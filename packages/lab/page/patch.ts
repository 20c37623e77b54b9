// A run's patch, by file, by cause or by rule. Each hunk says who made it.
import type { Patch, PatchMaker } from '../src/report/shape';
import { el } from './dom';
import { count } from './units';

type File = Patch['files'][number];
type Hunk = File['hunks'][number];

const UNKNOWN: PatchMaker = { by: 'another task or edit', rank: 1 };
const TONES: Record<string, string> = { '+': 'added', '-': 'removed' };
/** What each way of grouping calls a maker's group. */
const GROUPINGS: Record<string, ((maker: PatchMaker) => string) | undefined> = {
  'By file': undefined,
  'By cause': ({ cause }) => cause ?? 'For no one cause',
  'By rule': ({ rule, by }) => (rule === undefined ? `By ${by}` : `Rule: ${rule}`),
};

export function patchView(patch: Patch | string): HTMLElement {
  if (typeof patch === 'string') return el('p', { className: 'quiet' }, patch);
  const { files, makers } = patch;
  if (files.length === 0) return el('p', { className: 'quiet' }, 'No files changed.');
  const body = el('div');
  const buttons = Object.keys(GROUPINGS).map((name) => el('button', { onclick: () => show(name) }, name));
  function show(name: string) {
    const nameGroup = GROUPINGS[name];
    for (const button of buttons) button.ariaPressed = String(button.textContent === name);
    body.replaceChildren(nameGroup ? groupsView(patch as Patch, nameGroup) : filesView(files, makers));
  }
  show('By file');
  const title = el('h3', {}, `Edits to ${count(files.length, 'file')}`);
  return el(
    'section',
    { className: 'patch', ariaLabel: 'Its edits' },
    el('div', { className: 'bar' }, title, ...(makers.length > 0 ? buttons : [])),
    body,
  );
}

/** A hunk with two makers stands in both groups, with the other's lines dimmed. */
function groupsView({ files, makers }: Patch, nameGroup: (maker: PatchMaker) => string): HTMLElement {
  const ranked = [...makers, UNKNOWN].sort((left, right) => left.rank - right.rank);
  const groups = [...new Set(ranked.map(nameGroup))].map((name) => {
    const isOwn = (maker: PatchMaker) => nameGroup(maker) === name;
    const rankHunk = (hunk: Hunk) =>
      Math.min(
        ...listMakers(hunk, makers)
          .filter(isOwn)
          .map(({ rank }) => rank),
      );
    const rankFile = ({ hunks }: File) => Math.min(...hunks.map(rankHunk), Number.MAX_SAFE_INTEGER);
    const own = files
      .filter(({ hunks }) =>
        hunks.length > 0 ? hunks.some((hunk) => rankHunk(hunk) < Infinity) : isOwn(UNKNOWN),
      )
      .map((file) => ({ ...file, hunks: file.hunks.filter((hunk) => rankHunk(hunk) < Infinity) }))
      .sort((left, right) => rankFile(left) - rankFile(right));
    const extent = `${count(own.flatMap(({ hunks }) => hunks).length, 'hunk')} in ${count(own.length, 'file')}`;
    const summary = el('summary', {}, el('h4', {}, name), el('span', { className: 'quiet' }, ` ${extent}`));
    return (
      own.length > 0 &&
      el('details', { open: true, className: 'group' }, summary, filesView(own, makers, isOwn))
    );
  });
  return el('div', {}, ...groups);
}

function filesView(files: File[], makers: PatchMaker[], isOwn?: (maker: PatchMaker) => boolean): HTMLElement {
  const view = el('div');
  for (const { path, heading, hunks } of files) {
    const remarks = heading.filter((line) => !/^(diff|---|\+\+\+) /.test(line)).join(', ');
    const summary = el('summary', {}, el('b', {}, path), el('span', { className: 'quiet' }, ` ${remarks}`));
    const file = el('details', { open: true, className: 'file' }, summary);
    for (const hunk of hunks) file.append(hunkView(hunk, makers, isOwn));
    view.append(file);
  }
  return view;
}

function hunkView(hunk: Hunk, makers: PatchMaker[], isOwn?: (maker: PatchMaker) => boolean): HTMLElement {
  const names = new Set(listMakers(hunk, makers).map(describeMaker));
  const lines = el('pre');
  for (const [index, line] of hunk.lines.entries()) {
    const number = hunk.makers[index];
    const maker = typeof number === 'number' ? (makers[number] ?? UNKNOWN) : undefined;
    const className = `${TONES[line.charAt(0)] ?? ''}${maker && isOwn?.(maker) === false ? ' dimmed' : ''}`;
    const title = maker && names.size > 1 ? describeMaker(maker) : '';
    lines.append(el('span', { className, ...(title && { title }) }, `${showHidden(line)}\n`));
  }
  const place = `Line ${/\+(\d+)/.exec(hunk.header)?.[1]}`;
  return el(
    'div',
    { className: 'hunk' },
    el('p', { className: 'quiet' }, makers.length > 0 ? `${place}, ${[...names].join('; ')}` : place),
    lines,
  );
}

function listMakers(hunk: Hunk, makers: PatchMaker[]): PatchMaker[] {
  return [...new Set(hunk.makers)]
    .filter((number) => number !== null)
    .map((number) => makers[number] ?? UNKNOWN);
}

function describeMaker({ by, grade, rule }: PatchMaker): string {
  return `by ${rule === undefined ? by : `the rule ${rule}`}${grade ? ` (${grade})` : ''}`;
}

/** A control code, or a mark that turns the direction of text, could hide code from its reviewer. */
function showHidden(line: string): string {
  const toCode = (sign: string) => `<U+${sign.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}>`;
  return line.replace(/\r$/, '').replace(/(?!\t)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, toCode);
}
