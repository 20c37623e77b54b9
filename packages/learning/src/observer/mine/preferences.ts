import { RIVALS } from '../../instincts/similarity';
import { idFor } from '../store/habits';
import { isRule, shareOf } from './chance';
import { addTo, type Fact, type Pattern, stretchesOf } from './facts';

/**
 * A command that is at once given again to a rival tool, as `npm install` and then `pnpm install`. That a tool
 * is merely used often says nothing that the workspace's own files do not.
 */
export function preferences(facts: readonly Fact[]): Pattern[] {
  const commands = facts.filter(({ kind }) => kind === 'command');
  const uses = new Map<string, Fact[]>();
  const switches = new Map<string, Fact[]>();
  for (const stretch of stretchesOf(commands)) {
    const calls = stretch.map(callOf);
    for (const [at, { tool, rest, fact }] of calls.entries()) {
      addTo(uses, tool, fact);
      const last = calls[at - 1];
      const isRival = RIVALS.some((family) => family.includes(tool) && family.includes(last?.tool ?? ''));
      if (last && last.tool !== tool && isRival && !fact.failed && last.rest === rest)
        addTo(switches, `${last.tool} ${tool}`, fact);
    }
  }
  const idOf = (from: string, to: string) => idFor(`use ${to} not ${from}`, [from, to]);
  return [...switches].flatMap(([key, occurrences]): Pattern[] => {
    const [from = '', to = ''] = key.split(' ');
    const [tries = 0, others = 0] = [from, to].map((tool) => uses.get(tool)?.length);
    const sameJobs = occurrences.map((fact) => callOf(fact).rest);
    // The chance that the next command is the rival's, and on the same job.
    const alike = uses.get(to)?.filter((fact) => sameJobs.includes(callOf(fact).rest)).length ?? others;
    const share = shareOf(alike / new Set(sameJobs).size, commands.length);
    if (!isRule(occurrences.length, tries, Math.max(share, shareOf(1, commands.length)), switches.size))
      return [];
    return [
      {
        id: idOf(from, to),
        opposite: idOf(to, from),
        kind: 'preference',
        domain: 'workflow',
        title: `Use ${to}, not ${from}`,
        trigger: `when about to run \`${from}\``,
        action: `Use \`${to}\`, not \`${from}\`.`,
        occurrences,
      },
    ];
  });
}

/** The tool, and its last word that is no flag, which says what job it was given. */
function callOf(fact: Fact): { tool: string; rest: string; fact: Fact } {
  const line = (fact.parts[0] ?? '').replace(/^cd \S+ && /, '').replace(/^(?:npx|pnpm exec) /, '');
  const [tool = '', ...words] = line.split(/ [|&;]/)[0]?.split(/\s+/) ?? [];
  const subjects = words.filter((word) => !/^(?:-.*|\.|run|pip)$/.test(word));
  const subject = /^(?:grep|rg|ag)$/.test(tool) ? subjects[0] : subjects.at(-1);
  return {
    tool,
    rest: (subject ?? 'install').replace(/^(?:i|ci|sync)$/, 'install').replace(/["']/g, ''),
    fact,
  };
}
