import { type NxSite, recoveryFrom } from '#checks';
import { CommandError, type Environment } from '#core';
import { plainText } from '#diagnose';

/** A cure for one cause of failure. */
interface ErrorHandler {
  when: RegExp;
  /** For the log. */
  name: string;
  apply(): Promise<unknown>;
}

/**
 * Runs a command, and after a failure with a known cause applies its remedy, once, and runs it again. A fault of Nx's
 * own is such a cause if the command is `repeatable`.
 */
export async function runWithRecovery<T>(
  run: (env?: Environment) => Promise<T>,
  own: readonly ErrorHandler[],
  { site, repeatable }: { site: NxSite; repeatable: boolean },
): Promise<T> {
  const { context } = site;
  const remedies = new Set(own);
  let mayRecoverNx = repeatable;
  let env: Environment | undefined;
  for (;;) {
    try {
      return await run(env);
    } catch (error) {
      if (!(error instanceof CommandError) || error.result.cutOff) throw error;
      const output = plainText(error.result.output);
      const remedy = [...remedies].find(({ when }) => when.test(output));
      const recovery = !remedy && mayRecoverNx ? recoveryFrom(output, site) : undefined;
      const cure = remedy ?? recovery;
      if (!cure) throw error;

      if (remedy) remedies.delete(remedy);
      else mayRecoverNx = false;
      env = { ...env, ...recovery?.env };
      context.logger.warn(
        `Task "${context.taskId}" failed for a known cause, and runs again after: ${cure.name}`,
      );
      await cure.apply();
    }
  }
}
