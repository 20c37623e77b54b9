import { plainText } from '#diagnose';
import { groupBy } from '#disk';
import type { ReportedAbstention } from '#repair';
import { oneLine } from '#terminal';
import { describeSaving, describeSpent } from './view/spent';
import type { ProjectView, TaskView } from './view/view';

const MOST_ANSWER_LINES = 30;

/** What a summary says of a project's agents and repairs. */
export function agentLines(part: ProjectView, full = false): string[] {
  const { steps, spent, saved, agents } = part;
  const who = agents.map(({ agent, model, temperature, seed }) => {
    const about = [
      model,
      temperature !== undefined && `temperature ${temperature}`,
      seed !== undefined && `seed ${seed}`,
    ];
    return [agent, ...about].filter(Boolean).join(', ');
  });
  return [
    ...steps.flatMap(({ type, outputs, id }) =>
      type === 'foreach' && Array.isArray(outputs.log)
        ? outputs.log.map((line) => oneLine(`${id}: ${String(line)}`, 400))
        : [],
    ),
    ...(full ? steps.flatMap(listAbstentions) : []),
    ...answerLines(part, full),
    ...(spent ? [oneLine(`Spent: ${describeSpent(spent)} (${who.join('; ')})`)] : []),
    ...(saved ? [describeSaving(saved)] : []),
  ];
}

/** Sites that a rule has left for one reason stand together. */
function listAbstentions({ id, type, outputs }: TaskView): string[] {
  const abstained = (type === 'fix' ? (outputs.abstained ?? []) : []) as ReportedAbstention[];
  return [...groupBy(abstained, ({ rule, why }) => `${rule} ${why}`).values()].flatMap((sites) => {
    const [{ rule, why }] = sites;
    const heading = rule === undefined ? `${id}: ${why}:` : `${id}: the rule ${rule} abstained, as ${why}:`;
    return [heading, ...sites.map(({ path, line }) => `${path}:${line}`)].map(
      (text, index) => (index > 0 ? '  ' : '') + oneLine(text, 500),
    );
  });
}

/** Where an agent edited nothing, its answer is the result. */
function answerLines({ steps, changes }: ProjectView, full: boolean): string[] {
  const answer =
    changes.length === 0 || full ? steps.findLast(({ type }) => type === 'agent')?.outputs.answer : undefined;
  const lines = typeof answer === 'string' && answer.trim() ? quoted(answer) : [];
  return full || lines.length <= MOST_ANSWER_LINES
    ? lines
    : [...lines.slice(0, MOST_ANSWER_LINES), '> ... (knack show has the rest)'];
}

function quoted(text: string): string[] {
  return plainText(text)
    .trim()
    .split('\n')
    .map((line) => `> ${line}`);
}
