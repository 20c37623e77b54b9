import { join } from 'node:path';
import { z } from 'zod';
import { chooseAgents, howToName, type NamedAgent, wordsOfAgents } from '#agents';
import { InputError } from '#config';
import { scrubberFor, type Values } from '#core';
import { CONFIG_FILE, Suspension } from '#disk';
import { artifactsOf, callAgent, type Question } from '../agents/call';
import { callingFields } from '../agents/fields';
import { guardEdits } from '../agents/guard';
import { readerFor, schemaFault } from '../agents/structured';
import { renderText } from '../expression/evaluate';
import { allowances, oneOrMore, text } from '../fields/schemas';
import { bindCommands } from './command';
import { defineKind, type Setting, type Step } from './kind';

export const agentKind = defineKind({
  key: 'agent',
  fields: {
    agent: text.describe('The prompt. The answer becomes the output "answer".'),
    using: text
      .optional()
      .describe(`An agent of ${CONFIG_FILE}. --agent overrules it. Default: the defaultAgent.`),
    files: oneOrMore(text)
      .optional()
      .describe("Files, from the project's root, that a model is shown with the prompt."),
    schema: z
      .record(z.string(), z.unknown())
      .optional()
      .describe("A JSON Schema for the answer. The answer's properties become outputs."),
    edits: z.boolean().optional().describe("False asks for an answer alone. Default: the workflow's."),
    guard: z
      .boolean()
      .optional()
      .describe('True fails the task if its edits weaken a check, or are doubtful.'),
    allow: allowances
      .optional()
      .describe("What the guard lets through: globs from the project's root, or kinds of edit."),
    ...callingFields,
  },
  describe: ({ agent }) => agent,
  load({ schema }, loader) {
    const message = schema && schemaFault(schema);
    if (message) loader.refuse([{ path: ['schema'], message }]);
    return { files: [] };
  },
  agents: ({ using }, setting) => agentsFor(using, setting),
  bind(spec, setting) {
    const [agent] = agentsFor(spec.using, setting);
    if (!agent) throw new InputError(`it needs an agent, and none is named. ${howToName(setting.config)}`);
    return { agent, commands: bindCommands(spec.commands, setting) };
  },
  words: ({ files = [] }, config) => [...wordsOfAgents(config), ...files],
  async execute(spec, step) {
    const { context, lookup, bound, wants } = step;
    const { schema, budget } = spec;
    const edits = !step.readOnly && spec.edits !== false;
    const shape = schema
      ? `\n\nYour answer must be JSON that fits this schema, and nothing else:\n${JSON.stringify(schema)}`
      : '';
    const question: Question = {
      prompt: renderText(spec.agent, lookup) + shape,
      files: spec.files?.map((file) => join(context.cwd, renderText(file, lookup))),
      checks: edits ? step.checks() : undefined,
      named: step.commands(spec.commands),
      edits,
      schema,
      budget,
    };
    // A person's edits were made while the run waited.
    const before = spec.guard && (step.resumption ? step.tree.start : step.tree.takeSnapshot());
    const outputs = await answerTo(question, bound.agent, step);
    if (before) await guardEdits(before, spec.allow ?? [], step);
    const clean = scrubberFor(context.env, context.inputs).value(outputs);
    return {
      outputs: Object.fromEntries(
        Object.keys(outputs).map((name) => [name, (wants(name) ? outputs : clean)[name]]),
      ),
      artifacts: artifactsOf(context),
    };
  },
});

function agentsFor(using: string | undefined, setting: Pick<Setting, 'config' | 'agent'>): NamedAgent[] {
  return chooseAgents(using === undefined ? undefined : [using], setting).slice(0, 1);
}

/** The task's outputs. An answer that does not fit the schema is handed back once, with its faults. */
async function answerTo(question: Question, agent: NamedAgent, step: Step<unknown>): Promise<Values> {
  const { resumption } = step;
  const answer = await callAgent(agent, { ...question, done: resumption }, step);
  if (!question.schema) return { answer };
  const read = readerFor(question.schema);
  let reading = read(answer);
  if (reading.fault !== undefined && !resumption?.carried) {
    const prompt = `${question.prompt}\n\nYou have done the work, and answered:\n${answer.slice(0, 20_000)}\n\nThat answer does not fit the schema: ${reading.fault}. Give it again, as JSON alone.`;
    const repair = { prompt, edits: false, toolless: true, schema: question.schema, budget: question.budget };
    try {
      reading = read(await callAgent(agent, repair, step));
    } catch (error) {
      if (error instanceof Suspension) error.carried = 'repair';
      throw error;
    }
  }
  if (reading.fault !== undefined)
    throw {
      message: `the answer of agent "${agent.name}" does not fit the schema, also at the second try: ${reading.fault}`,
    };
  const { value } = reading;
  const isObject = typeof value === 'object' && value !== null && !Array.isArray(value);
  return { answer: JSON.stringify(value, null, 2), ...(isObject ? value : { value }) };
}
