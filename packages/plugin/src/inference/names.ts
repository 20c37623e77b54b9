const EXTENSIONS = ['yaml', 'yml', 'json', 'ts'];
const WORKFLOW_FILE = new RegExp(`^(?:agent-workflow|(.+)\\.workflow)\\.(?:${EXTENSIONS.join('|')})$`);

export const DEFAULTS = {
  targetName: 'agent-workflow',
  pipelineTargetName: 'pipeline',
  benchmarkTargetName: 'benchmark',
  patchSuffix: '-patch',
};

export const WORKFLOW_GLOBS = EXTENSIONS.flatMap((extension) => [
  `agent-workflow.${extension}`,
  `*.workflow.${extension}`,
]);

export function isWorkflowFile(name: string): boolean {
  return WORKFLOW_FILE.test(name);
}

/** `review.workflow.yaml` gives `agent-workflow-review`. Any other name gives `agent-workflow`. */
export function targetOfFile(name: string, targetName: string): string {
  const own = WORKFLOW_FILE.exec(name)?.[1];
  return own ? `${targetName}-${own}` : targetName;
}

/** The names that a project's first workflow, or a named one, may have. */
export function fileNamesOf(workflow?: string): string[] {
  return EXTENSIONS.map(
    (extension) => `${workflow ? `${workflow}.workflow` : 'agent-workflow'}.${extension}`,
  );
}
