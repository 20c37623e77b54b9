import { createProjectGraphAsync, type Tree } from '@nx/devkit';
import { Files, planStages, type Stage } from '#stages';
import { projectsOf } from '../../inference/graph';
import { recordedFor } from '../../inference/recorded-checks';
import { configOf } from '../workspace';

/** A type error is the likeliest cause of the others, so it is told first. */
const ORDER: Stage[] = ['typecheck', 'lint', 'test', 'build', 'format'];

/** The targets that a project's workflow checks with: those of its pipeline's stages, or else the pipeline itself. */
export async function checksOf(tree: Tree, name: string): Promise<string[]> {
  const graph = await createProjectGraphAsync();
  const project = projectsOf(graph).get(name);
  if (!project) return [];
  const { root = '', tags = [] } = graph.nodes[name]?.data ?? {};
  const recorded = recordedFor(configOf(tree).checks, { name, root, tags });
  const stages = ORDER.filter((stage) => recorded?.[stage] || (stage !== 'build' && stage !== 'format'));
  const plans = planStages(new Files(tree.root), project, { stages, recorded });

  const own = ORDER.flatMap((stage) => {
    const plan = plans.find((one) => one.stage === stage);
    if (plan?.by !== 'targets' || plan.mayWrite) return [];
    return plan.names.map(({ target, configuration }) =>
      configuration ? `${name}:${target}:${configuration}` : target,
    );
  });
  return own.length > 0 || !project.targets.pipeline ? own : ['pipeline'];
}
