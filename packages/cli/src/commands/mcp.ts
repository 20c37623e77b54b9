import { serveMcp } from '../mcp/server';
import { here } from '../output';

export function mcp({ allowRun = false }: { allowRun?: boolean }): void {
  serveMcp(here(), { allowRun });
}
