import type { TextChange, Observation } from '../record/observation';

export type Data = Record<string, unknown>;

/** What a payload tells, without what every payload has. */
export type Told = Partial<Observation> & Pick<Observation, 'kind'>;

/** Clients change their payloads, and a hook has no time to load a validator, so each field is read with care. */
export const data = (value: unknown): Data =>
  typeof value === 'object' && value !== null ? (value as Data) : {};
export const text = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
export const list = (value: unknown): Data[] => (Array.isArray(value) ? value.map(data) : []);

/** A string, or the text in a list of blocks. */
export function words(value: unknown): string {
  return (
    text(value) ??
    list(value)
      .flatMap((block) => text(block.text) ?? [])
      .join('\n')
  );
}

export function edited(path: unknown, before: unknown, after: unknown, partial = true): Told | undefined {
  const file = text(path);
  return file
    ? { kind: 'edit', edits: [{ path: file, before: text(before), after: text(after), partial }] }
    : undefined;
}

/** The changes of a patch in the format of `apply_patch`. */
export function changesOfPatch(patch: string): TextChange[] {
  return patch
    .split(/^\*\*\* (?=(?:Add|Update|Delete) File: )/m)
    .slice(1)
    .map((part) => {
      const [head = '', ...lines] = part.split('\n');
      const side = (sign: string) =>
        lines.flatMap((line) => ([' ', sign].includes(line[0] ?? '') ? `${line.slice(1)}\n` : [])).join('');
      return {
        path: head.replace(/^\w+ File: /, ''),
        before: head.startsWith('Add') ? undefined : side('-'),
        after: head.startsWith('Delete') ? undefined : side('+'),
        partial: head.startsWith('Update'),
      };
    });
}
