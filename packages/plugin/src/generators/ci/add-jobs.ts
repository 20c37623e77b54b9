// Adds the jobs to a workflow of the repository's, and changes nothing else in it.
// They are not a workflow that it calls: zizmor and actionlint accept no one way to write such a call.
import { posix } from 'node:path';
import type { Tree } from '@nx/devkit';
import { isMap, parseDocument } from 'yaml';
import { z } from 'zod';
import { InputError, parseYaml, suggest } from '#config';
import { canWriteBack } from '#disk';
import { editText } from '../edit-file';
import { ADDED_JOBS, renderJobsAfter, type Setting } from './template';

export const WORKFLOWS_FOLDER = '.github/workflows';

const workflowSchema = z.object({
  on: z.union([
    z.string().transform((event) => [event]),
    z.array(z.string()),
    z.record(z.string(), z.unknown()).transform((events) => Object.keys(events)),
  ]),
  jobs: z.record(z.string(), z.object({ environment: z.unknown().optional() })),
});

/** The path of a workflow that is given by its path, or by its file's name. */
export function findWorkflow(tree: Tree, given: string): string {
  const names = tree.children(WORKFLOWS_FOLDER).filter((name) => /\.ya?ml$/.test(name));
  const name = posix.normalize(given.replaceAll('\\', '/')).replace(`${WORKFLOWS_FOLDER}/`, '');
  if (names.includes(name)) return `${WORKFLOWS_FOLDER}/${name}`;
  const advice =
    names.length > 0 ? suggest(name, names) : ' Leave out --after to get a workflow that checks.';
  throw new InputError(`There is no workflow "${given}" in ${WORKFLOWS_FOLDER}.${advice}`);
}

/** Gives the jobs that the added ones wait for. */
export function addJobs(tree: Tree, file: string, setting: Setting): string[] {
  let needs: string[] = [];
  editText(tree, file, (text) => {
    needs = listCheckingJobs(text, file);
    return appendJobs(text, file, renderJobsAfter(setting, needs));
  });
  return needs;
}

function listCheckingJobs(text: string, file: string): string[] {
  if (!canWriteBack(text)) throw new InputError(`${file} is not UTF-8 text. Save it as UTF-8.`);
  const workflow = workflowSchema.safeParse(parseYaml(text, file).data).data;
  if (!workflow || Object.keys(workflow.jobs).length === 0)
    throw new InputError(`${file} is no workflow: it needs "on", and a job under "jobs".`);
  if (!workflow.on.includes('pull_request'))
    throw new InputError(
      `${file} does not run on "pull_request". Add that event, or name the workflow that checks pull requests.`,
    );
  const jobs = Object.keys(workflow.jobs);
  const taken = jobs.find((job) => Object.values(ADDED_JOBS).includes(job.toLowerCase()));
  if (taken) throw new InputError(`${file} has a job "${taken}" already. Remove it first.`);

  // A job with an environment deploys as a rule, and may wait days for an approval.
  const checkingJobs = jobs.filter((job) => workflow.jobs[job]?.environment === undefined);
  return checkingJobs.length > 0 ? checkingJobs : jobs;
}

function appendJobs(text: string, file: string, added: string): string {
  const jobs = parseDocument(text).get('jobs', true);
  if (!isMap(jobs) || jobs.flow || !jobs.range)
    throw new InputError(`${file} has its jobs in { }. Put each job on lines of its own.`);
  const [start, end] = jobs.range;
  const indent = start - text.lastIndexOf('\n', start) - 1;
  const fitted = parseDocument(added).toString({ indent, lineWidth: 0 }).trimEnd();
  const indented = fitted.replace(/^(?=.)/gm, ' '.repeat(indent));

  // Indented comments below the last job are part of that job.
  const lastCharacter = text.slice(0, end).trimEnd().length;
  const restOfJob = /^.*(\s*\n +#.*)*/.exec(text.slice(lastCharacter))?.[0] ?? '';
  const insertAt = lastCharacter + restOfJob.length;
  return `${text.slice(0, insertAt)}\n\n${indented}${text.slice(insertAt) || '\n'}`;
}
