import { formatFiles, logger, type Tree } from '@nx/devkit';
import { findAgents } from '#agents';
import { InputError } from '#config';
import { CONFIG_FILE } from '#disk';
import { appendToJson } from '../edit-file';
import { configOf, pluginEntry } from '../workspace';
import { recordChecks } from './record-checks';

export default async function init(tree: Tree, { skipFormat }: { skipFormat?: boolean } = {}): Promise<void> {
  const done = [...turnOn(tree), ...(await recordChecks(tree))];
  if (!skipFormat) await formatFiles(tree);
  logger.info(
    [
      ...(done.length > 0 ? done : ['nx-knack is on already, and nothing was changed.']),
      ...describeAgents(tree),
      'Mend a branch whose checks fail: npx knack heal',
      'Write a workflow of your own: nx g nx-knack:workflow <name> --project <project>',
    ].join('\n'),
  );
}

/** What this machine seems to have, and how to name it. Nothing is started to find out. */
function describeAgents(tree: Tree): string[] {
  const named = Object.keys(configOf(tree).agents ?? {});
  if (named.length > 0)
    return [`Agents in ${CONFIG_FILE}: ${named.join(', ')}. Check them with: npx knack doctor`];
  const found = findAgents(process.env);
  const own = {
    name: 'mine',
    sign: 'any program',
    settings: { type: 'command', command: ['node', 'tools/agent.mjs'] },
  };
  return [
    `${found.length > 0 ? 'Found agents on this machine' : 'Found no agent on this machine'}. To use one, add it to "agents" in ${CONFIG_FILE}:`,
    ...[...found, own].map(
      ({ name, sign, settings }) => `  "${name}": ${JSON.stringify(settings)}  (${sign})`,
    ),
    'Then pass --agent=<name>, or set "defaultAgent". Check it with: npx knack doctor',
    'For claude, codex, gemini and opencode, --agent=<name> alone is enough.',
  ];
}

/** Does what is still to do, and says what that was. */
export function turnOn(tree: Tree): string[] {
  if (!tree.exists('nx.json')) throw new InputError('There is no nx.json here. Run "npx nx init" first.');
  const done = [];
  if (!pluginEntry(tree)) {
    appendToJson(tree, 'nx.json', 'plugins', 'nx-knack');
    done.push(
      'Turned on in nx.json: a project with an agent-workflow.yaml now has the target agent-workflow.',
      "While a workflow edits the tree in place, other nx commands leave Nx's cache alone.",
    );
  }
  if (!tree.exists(CONFIG_FILE)) {
    const config = { $schema: '../node_modules/nx-knack/schemas/config.json', version: 1, agents: {} };
    tree.write(CONFIG_FILE, `${JSON.stringify(config, null, 2)}\n`);
    done.push(
      `Made ${CONFIG_FILE}. No agent is ever started until you name one.`,
      'Failures of nx commands and their fixes are now remembered, on this machine. "learning": false there turns that off.',
    );
  }
  return done;
}
