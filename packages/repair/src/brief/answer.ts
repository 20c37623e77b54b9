// What an agent's answer says, beside its edits.
import { readStatements, type Rewriting } from '#rules';
import type { Brief } from './choose';

export interface Answer {
  /** Its reason, if it declines. */
  decline?: string;
  stated: Rewriting[];
  /** The causes whose sites each need their own fix. */
  differing: string[];
}

export function readAnswer(answer: string, prompt: string, { causes }: Brief): Answer {
  // A program may print its prompt back.
  const ofPrompt = new Set(prompt.split('\n'));
  const lines = answer.split('\n').filter((line) => !ofPrompt.has(line));
  const { rules, differing } = readStatements(lines.join('\n'));
  const meant = differing.flatMap((line) => {
    const pick = (part: 'path' | 'code') =>
      causes.filter(({ listed }) => listed.some((error) => line.includes(error[part] ?? '\n')));
    return [pick('path'), pick('code')].find((named) => named.length > 0) ?? causes;
  });
  return { decline: readDecline(answer), stated: rules, differing: meant.map(({ key }) => key) };
}

export function readDecline(answer: string): string | undefined {
  const reason = /^[\s*_>`#-]*DECLINED?[*_`]*:[*_`\s]*(.*)/m.exec(answer)?.[1];
  return reason === undefined ? undefined : reason.trim().slice(0, 500) || 'no reason given';
}
