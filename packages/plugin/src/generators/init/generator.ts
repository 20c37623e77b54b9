import { formatFiles, logger, type Tree } from '@nx/devkit';
import { CONFIG_FILE, InputError } from '#store';
import { appendToJson, pluginEntry } from '../workspace';

export default async function init(tree: Tree, { skipFormat }: { skipFormat?: boolean } = {}): Promise<void> {
  const done = turnOn(tree);
  if (!skipFormat) await formatFiles(tree);
  logger.info(
    [
      ...(done.length > 0 ? done : ['nx-knack is on already, and nothing was changed.']),
      'Next: nx g nx-knack:workflow <name> --project <project>',
    ].join('\n'),
  );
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
    done.push(`Made ${CONFIG_FILE}. No agent is ever started until you name one there.`);
  }
  return done;
}
