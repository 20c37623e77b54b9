// docs/reference.md: every key, option and flag, from the definitions that the product itself reads.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { repository } from '../scratch.mjs';

const read = (file) => JSON.parse(readFileSync(join(repository, file), 'utf8'));
const cell = (text = '') => text.replaceAll('|', '\\|').replace(/[<*]/g, '\\$&');
const table = (head, rows) =>
  rows.length > 0
    ? [head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n')
    : '';
const variantsOf = (schema) => (schema.anyOf ?? schema.oneOf)?.flatMap(variantsOf) ?? [schema];

function typeOf(schema) {
  const names = variantsOf(schema).flatMap((one) =>
    one.enum || 'const' in one
      ? (one.enum ?? [one.const]).map((value) => `\`${value}\``)
      : one.type === 'array'
        ? 'list'
        : (one.type ?? 'any'),
  );
  return [...new Set(names)].join(', ');
}

function rowsOf({ properties = {} }, prefix = '', skip = []) {
  return Object.entries(properties).flatMap(([key, schema]) => {
    if (key === '$schema' || skip.includes(key) || schema['x-priority'] === 'internal') return [];
    const shown = ['object', 'undefined'].includes(typeof schema.default)
      ? ''
      : ` Default \`${schema.default}\`.`;
    const inner = variantsOf(schema).flatMap((one) =>
      one.additionalProperties instanceof Object
        ? variantsOf(one.additionalProperties)
            .slice(0, one.additionalProperties.oneOf ? 0 : 1)
            .flatMap((value) => rowsOf(value, `${prefix}${key}.*.`))
        : rowsOf(one, `${prefix}${key}.`),
    );
    if (!schema.description) throw new Error(`The key ${prefix}${key} has no description.`);
    return [
      [`\`${prefix}${key}\``, typeOf(schema), cell(schema.description) + shown],
      ...(key === 'fix' ? [] : inner),
    ];
  });
}

const keys = (...args) => table(['Key', 'Type', 'Meaning'], rowsOf(...args));

/** What all the variants share, and then each one's own. */
function unionOf(variants, nameOf) {
  const shared = Object.keys(variants[0].properties).filter(
    (key) => key !== 'type' && variants.every(({ properties }) => key in properties),
  );
  const common = { properties: Object.fromEntries(shared.map((key) => [key, variants[0].properties[key]])) };
  return [
    keys(common),
    ...variants.flatMap((one) => [`#### ${nameOf(one, shared)}`, keys(one, '', [...shared, 'type'])]),
  ];
}

function commandsOf(command, path) {
  const name = [
    path,
    command.name(),
    ...command.registeredArguments.map((one) => (one.required ? `<${one.name()}>` : `[${one.name()}]`)),
  ]
    .join(' ')
    .trim();
  if (command.commands.length > 0) return command.commands.flatMap((one) => commandsOf(one, name));
  const flags = command.options
    .filter(({ long }) => long !== '--json')
    .map(({ flags }) => `\`${flags.replace(/^-\w, /, '')}\``);
  return [[`\`${name}\``, cell(command.description()), cell(flags.join(', ')).replaceAll('\\<', '<')]];
}

export function reference() {
  const [workflow, config, scenario] = ['workflow', 'config', 'scenario'].map((name) =>
    read(`schemas/${name}.json`),
  );
  const plugin = (kind) =>
    Object.entries(read(`packages/plugin/${kind}.json`)[kind]).flatMap(([name, { description, schema }]) => [
      `### ${name}`,
      description,
      keys(read(`packages/plugin/${schema}`)),
    ]);
  const { program } = createRequire(import.meta.url)(
    join(repository, 'dist/packages/cli/src/program/index.js'),
  );
  return [
    '# Reference',
    'This page is generated from the schemas by `node tools/reference/main.mjs`.',
    '## Workflows',
    keys(workflow),
    '### Tasks',
    ...unionOf(
      variantsOf(workflow.properties.tasks.items),
      ({ properties }, shared) =>
        `The kind \`${Object.keys(properties).find((key) => !shared.includes(key))}\``,
    ),
    '## Configuration',
    keys(config),
    '### Agents',
    ...unionOf(
      variantsOf(config.properties.agents.additionalProperties),
      ({ properties }) => `The type ${typeOf(properties.type)}`,
    ),
    '## Scenarios',
    keys(scenario),
    '## Executors',
    ...plugin('executors'),
    '## Generators',
    ...plugin('generators'),
    '## Commands',
    'Each also takes `--json`, and `--help` explains its flags.',
    table(['Command', 'What it does', 'Flags'], commandsOf(program, '')),
  ].join('\n\n');
}
