import { posix } from 'node:path';
import { formatFiles, logger, type Tree } from '@nx/devkit';
import { stringify } from 'yaml';
import { InputError } from '#store';
import { turnOn } from '../init/generator';
import { checkName, commandFor, rootOfProject, workflowFileIn } from '../workspace';

export interface WorkflowOptions {
  name: string;
  project: string;
  skipFormat?: boolean;
}

export default async function workflow(
  tree: Tree,
  { name, project, skipFormat }: WorkflowOptions,
): Promise<void> {
  checkName(name);
  const root = rootOfProject(tree, project);
  const isFirst = !workflowFileIn(tree, root);
  const taken = workflowFileIn(tree, root, name);
  if (taken) throw new InputError(`${taken} exists already. Choose another name.`);
  if (name === 'patch' && !isFirst)
    throw new InputError('"patch" would clash with the target agent-workflow-patch. Choose another name.');

  const done = turnOn(tree);
  const file = posix.join(root, isFirst ? 'agent-workflow.yaml' : `${name}.workflow.yaml`);
  writeWorkflow(tree, file, name, {
    id: 'hello',
    run: 'echo Replace this with a codemod or a prompt for ${{ project.name }}',
  });
  if (!skipFormat) await formatFiles(tree);
  logger.info([...done, `Run it: ${commandFor(tree, project, file)}`].join('\n'));
}

export function writeWorkflow(tree: Tree, file: string, name: string, task: object): void {
  const schema = posix.relative(`/${posix.dirname(file)}`, '/node_modules/nx-knack/schemas/workflow.json');
  tree.write(
    file,
    `# yaml-language-server: $schema=${schema}
${stringify({ name, tasks: [task] }, { lineWidth: 0, singleQuote: true })}
# The edits are kept only if every check passes. Name this project's:
# verify:
#   - nx: [lint, test]
`,
  );
}
