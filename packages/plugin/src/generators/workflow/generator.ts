import { posix } from 'node:path';
import { formatFiles, getProjects, logger, type Tree, writeJson } from '@nx/devkit';
import { stringify } from 'yaml';
import { InputError } from '#config';
import { CONFIG_FILE } from '#disk';
import { turnOn } from '../init/generator';
import { checkName, commandFor, configOf, findProject, workflowFileIn } from '../workspace';
import { checksOf } from './checks';
import { healBranch, type TemplateName, templates, upgrade } from './templates';

interface WorkflowOptions {
  name: string;
  project?: string;
  template?: TemplateName;
  skipFormat?: boolean;
}

export default async function workflow(tree: Tree, given: WorkflowOptions): Promise<void> {
  const { name, template, skipFormat } = given;
  checkName(name);
  const isHeal = (template ?? name) === 'heal';
  const isUpgrade =
    (template ?? name) === 'upgrade' &&
    (template !== undefined || given.project === undefined || findProject(tree, given.project).root === '.');
  if (given.project === undefined && !isHeal && !isUpgrade)
    throw new InputError(`Name the project that "${name}" is for, as in --project=cart.`);
  const project = given.project ?? homeOfWorkspaceWorkflow(tree, name);
  const options = { ...given, project };
  const { root } = findProject(tree, project);
  // At the workspace's root Nx fills in the root project, which stands for the whole.
  const isOfWorkspace =
    isUpgrade || (isHeal && (given.project === undefined || (root === '.' && getProjects(tree).size > 1)));
  const isFirst = !workflowFileIn(tree, root);
  const taken = workflowFileIn(tree, root, name);
  if (taken) throw new InputError(`${taken} exists already. Choose another name.`);
  if (name === 'patch' && !isFirst)
    throw new InputError('"patch" would clash with the target agent-workflow-patch. Choose another name.');

  const done = turnOn(tree);
  const file = posix.join(root, isFirst ? 'agent-workflow.yaml' : `${name}.workflow.yaml`);
  const { body, note } = isOfWorkspace
    ? { body: (isUpgrade ? upgrade : healBranch)(posix.relative(`/${root}`, '/') || '.'), note: undefined }
    : await readyBody(tree, options);
  if (body) writeBody(tree, file, name, body);
  else
    writeWorkflow(tree, file, name, {
      id: 'hello',
      run: 'echo Replace this with a codemod or a prompt for ${{ project.name }}',
    });
  const input = body?.includes('inputs.goal') ? ' --input goal="..."' : '';
  // An upgrade may replace the Nx that would be running it.
  const command = isUpgrade
    ? `npx knack run ${file} --input packages="zod@4"`
    : commandFor(tree, project, file) + input;
  if (!skipFormat) await formatFiles(tree);
  logger.info([...done, ...(note ? [note] : []), `Run it: ${command}`].join('\n'));
}

/** A target needs a project: the root's, or else one that is made for it. */
function homeOfWorkspaceWorkflow(tree: Tree, name: string): string {
  const projects = getProjects(tree);
  const root = posix.join('tools', name);
  const [home] = [...projects].find(([, project]) => project.root === '.' || project.root === root) ?? [];
  if (home) return home;
  if (projects.has(name))
    throw new InputError(`There is a project "${name}" already. Choose another name, with --template.`);
  writeJson(tree, posix.join(root, 'project.json'), { name });
  return name;
}

/** A workflow that has a template's name gets that template, if it could run as things are. */
async function readyBody(tree: Tree, { name, project, template }: WorkflowOptions & { project: string }) {
  const chosen = template ?? (Object.hasOwn(templates, name) ? (name as TemplateName) : undefined);
  if (!chosen || chosen === 'upgrade') return {};
  const checks = await checksOf(tree, findProject(tree, project).name);
  const unchecked = checks.length === 0 && chosen !== 'review';
  const lack = `${project} has none of the targets typecheck, lint, test and pipeline, and "${chosen}" needs a check.`;
  if (unchecked && template) throw new InputError(lack);
  if (unchecked) return { note: lack };
  const unstaffed = chosen !== 'heal' && Object.keys(configOf(tree).agents ?? {}).length === 0;
  if (unstaffed && !template)
    return { note: `There is a ready "${chosen}" workflow, which needs an agent: --template=${chosen}` };
  return {
    body: templates[chosen](checks),
    note: unstaffed ? `It needs an agent. Name one in ${CONFIG_FILE}.` : undefined,
  };
}

export function writeWorkflow(tree: Tree, file: string, name: string, task: object): void {
  const hint = `# The edits are kept only if every check passes. Name this project's:
# verify:
#   - nx: [lint, test]
`;
  writeBody(
    tree,
    file,
    name,
    `${stringify({ tasks: [task] }, { lineWidth: 0, singleQuote: true })}\n${hint}`,
  );
}

function writeBody(tree: Tree, file: string, name: string, body: string): void {
  const schema = posix.relative(`/${posix.dirname(file)}`, '/node_modules/nx-knack/schemas/workflow.json');
  tree.write(
    file,
    `# yaml-language-server: $schema=${schema}\n${stringify({ name }, { singleQuote: true })}${body}`,
  );
}
