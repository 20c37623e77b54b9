import { isDeepStrictEqual } from 'node:util';
import { covers, identifyChecks } from '#diagnose';
import { checkKinds } from '../kinds';
import { type Kind } from '../kinds/kind';
import { type CheckEntry, type Definition, definitionsIn, type TaskEntry } from './definition';

/** Gives each task the checks that it makes pass, and adds them to `verify`, in place of those that are the same. */
export function joinOwnedChecks(definition: Definition): void {
  for (const task of definition.tasks) {
    task.checks = ownChecks(task);
    // An item's checks are run by its task.
    if (task.spec.foreach) continue;
    const { if: condition } = task.spec;
    // Edits are also checked where no task has run, and there such a condition cannot be known.
    const when = /\btasks\./.test(String(condition)) ? `tasks.${task.id}.status == 'succeeded'` : condition;
    for (const check of condition === false ? [] : (task.checks ?? [])) {
      const same = definition.verify.findIndex(
        ({ spec, owner }) => !owner && when === undefined && isSame(spec, check.spec),
      );
      const joined = { ...check, owner: task.id, spec: { ...check.spec, if: when } };
      if (same < 0) definition.verify.push(joined);
      else definition.verify[same] = { ...joined, id: definition.verify[same]?.id ?? check.id };
    }
  }
}

/** The checks of `verify` that must pass before an agent is called: all but those that a task is there to mend. */
export function mustPassFirst(definition: Definition): CheckEntry[] {
  const owned = definitionsIn(definition).flatMap(({ verify }) => verify.filter(({ owner }) => owner));
  const ownedTargets = owned.flatMap(targetsOf);
  const commandsOf = ({ spec }: CheckEntry) => {
    const { run, command, cwd = '.' } = spec as { run?: string; command?: string; cwd?: string };
    const script = run ?? command;
    return script === undefined ? [] : identifyChecks(script, cwd);
  };
  const ownedCommands = owned.flatMap(commandsOf);
  return definition.verify.flatMap((entry) => {
    if (entry.owner || entry.kind.comparative || entry.spec.before === 'any') return [];
    const nx = targetsOf(entry).filter((target) => !ownedTargets.includes(target));
    if (entry.kind.key === 'nx') return nx.length > 0 ? { ...entry, spec: { ...entry.spec, nx } } : [];
    const isOwned = commandsOf(entry).some((one) =>
      ownedCommands.some((other) => covers(one, other) || covers(other, one)),
    );
    return isOwned ? [] : entry;
  });
}

function ownChecks({ id, kind, spec, place }: TaskEntry): CheckEntry[] | undefined {
  const ofItem = spec.foreach?.verify?.map((check) => ({
    kind: checkKinds.find(({ key }) => key in check) as Kind,
    spec: check,
  }));
  const checks = ofItem ? [...(kind.checks?.(spec) ?? []), ...ofItem] : kind.checks?.(spec);
  return checks?.map((check, index) => {
    const own = check.spec as CheckEntry['spec'];
    const env = (spec.env ?? own.env) && { ...spec.env, ...own.env };
    return {
      id: `${id} check ${index + 1}`,
      kind: check.kind,
      spec: { ...own, env, cwd: own.cwd ?? spec.cwd },
      place,
    };
  });
}

function targetsOf({ spec }: CheckEntry): string[] {
  return (spec as { nx?: string[] }).nx ?? [];
}

function isSame(a: object, b: object): boolean {
  const [first, second] = [a, b].map(
    (spec) => JSON.parse(JSON.stringify({ ...spec, id: undefined, before: undefined })) as unknown,
  );
  return isDeepStrictEqual(first, second);
}
