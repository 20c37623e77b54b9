/** A fence that nothing in the text can close. */
export function fenced(language: string, text: string): string {
  const fence = '`'.repeat(Math.max(2, ...(text.match(/`{3,}/g) ?? []).map((run) => run.length)) + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

export function blockIn(action: string, language: string): string | undefined {
  return blocksIn(action, language)[0];
}

export function blocksIn(text: string, language: string): string[] {
  const blocks = text.matchAll(new RegExp(`^(\`{3,})${language}[ \\t]*\\n([^]*?)\\n\\1[ \\t]*$`, 'gm'));
  return Array.from(blocks, ([, , code]) => code as string);
}

/** For each line, whether it is code. A fence that is never closed holds nothing, or it would swallow the next instinct. */
export function codeLines(lines: readonly string[]): boolean[] {
  const code = lines.map(() => false);
  let open: { at: number; marks: string } | undefined;
  for (const [at, line] of lines.entries()) {
    const [, marks, info = ''] = /^ {0,3}(`{3,}|~{3,})([^`]*)$/.exec(line) ?? [];
    if (!marks || (open && !marks.startsWith(open.marks))) continue;
    if (open && !info.trim()) code.fill(true, open.at, at + 1);
    open = open && !info.trim() ? undefined : { at, marks };
  }
  return code;
}

export interface Section {
  /** 0 for the text before any heading. */
  level: number;
  heading: string;
  /** With its heading. */
  lines: string[];
}

/** A text, cut at its headings of the first two levels. */
export function sectionsOf(text: string): Section[] {
  const lines = text.split('\n');
  const code = codeLines(lines);
  const sections: Section[] = [{ level: 0, heading: '', lines: [] }];
  for (const [at, line] of lines.entries()) {
    const [, marks, heading = ''] = (!code[at] && /^(#{1,2})\s(.*)/.exec(line)) || [];
    if (marks) sections.push({ level: marks.length, heading: heading.trim(), lines: [] });
    sections.at(-1)?.lines.push(line);
  }
  return sections;
}

export function textOf(section: Section | undefined): string {
  return (section?.lines.slice(section.level && 1) ?? []).join('\n').trim();
}
