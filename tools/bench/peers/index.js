import { entrypoint, task } from '@langchain/langgraph';
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite';
import { createStep, createWorkflow } from '@mastra/core/workflows';
import { z } from 'zod';

/** Each gives a function that runs a chain of steps which count, and gives the count. */
export function mastraChain(length) {
  const schemas = { inputSchema: z.any(), outputSchema: z.any() };
  let workflow = createWorkflow({ id: 'chain', ...schemas });
  for (let index = 0; index < length; index++) {
    const execute = async ({ inputData }) => ({ count: inputData.count + 1 });
    workflow = workflow.then(createStep({ id: `step-${index}`, ...schemas, execute }));
  }
  workflow.commit();
  return async () => (await (await workflow.createRun()).start({ inputData: { count: 0 } })).result.count;
}

/** As it comes it syncs no step to the disk. With `synced` it syncs each, as we do. */
export function langGraphChain(length, databaseFile, { synced = false } = {}) {
  const checkpointer = SqliteSaver.fromConnString(databaseFile);
  if (synced) checkpointer.db.pragma('synchronous = FULL');
  const step = task('step', async (count) => count + 1);
  const chain = entrypoint({ name: 'chain', checkpointer }, async () => {
    let count = 0;
    while (count < length) count = await step(count);
    return count;
  });
  let thread = 0;
  return () =>
    chain.invoke(
      {},
      { configurable: { thread_id: String(thread++) }, durability: synced ? 'sync' : undefined },
    );
}
