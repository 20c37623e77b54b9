// What an agent's answer says, beside its edits.
import { readStatements, type Rewriting } from '#rules';
import type { Draft } from '../state/state';
import type { Brief } from './choose';

interface Answer {
  remark: string;
  /** Its reason, if it declines. */
  decline?: string;
  stated: Rewriting[];
  /** The causes whose sites each need their own fix. */
  differing: string[];
  /** The listed drafts of those causes. */
  disputed: Draft[];
}

export function readAnswer(answer: string, prompt: string, { causes, drafts }: Brief): Answer {
  // A program may print its prompt back.
  const ofPrompt = new Set(prompt.split('\n'));
  const lines = answer.split('\n').filter((line) => !ofPrompt.has(line));
  const statements = readStatements(lines.join('\n'));
  const places = [
    ...causes.flatMap(({ key, listed }) => listed.map(({ path, code }) => ({ key, path, code }))),
    ...drafts.listed.flatMap((draft) =>
      draft.causes.map((key) => ({ key, path: draft.path, code: draft.rules[0]?.code })),
    ),
  ];
  const meant = statements.differing.flatMap((line) => {
    const pick = (part: 'path' | 'code') => places.filter((place) => line.includes(place[part] ?? '\n'));
    return [pick('path'), pick('code')].find((named) => named.length > 0) ?? places;
  });
  const differing = [...new Set(meant.map(({ key }) => key))];
  const decline = readDecline(answer);
  return {
    remark: readRemark(answer, prompt),
    decline,
    // An agent that leaves an error to someone else has not vouched for every site.
    stated: decline === undefined ? statements.rules : [],
    differing,
    disputed: drafts.listed.filter(
      (draft) => draft.status === 'due' && draft.causes.some((key) => differing.includes(key)),
    ),
  };
}

/** All that an agent says, unless that is only a short decline, which is told as such. */
export function readRemark(answer: string, prompt: string): string {
  const remark = answer.replace(prompt.trim(), '').trim();
  return /^\W*DECLINED?\W*:.{0,500}$/i.test(remark) ? '' : remark;
}

export function readDecline(answer: string): string | undefined {
  const reason = /^[\s*_>`#-]*DECLINED?[*_`]*:[*_`\s]*(.*)/im.exec(answer)?.[1];
  return reason === undefined ? undefined : reason.trim().slice(0, 500) || 'no reason given';
}
