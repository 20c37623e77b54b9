import type { Command } from 'commander';
import type * as Server from '../mcp/server';
import { here } from '../output';

export function addMcp(program: Command): void {
  program
    .command('mcp')
    .description('serve instincts, diagnosis and runs to a coding agent, by MCP over stdio')
    .option('--allow-run', "also let it start this workspace's workflows")
    .action(({ allowRun = false }: { allowRun?: boolean }) => {
      // eslint-disable-next-line @typescript-eslint/no-require-imports -- the SDK is heavy
      (require('../mcp/server') as typeof Server).serveMcp(here(), { allowRun });
    });
}
