import { serveMcp } from '../mcp/server';
import { here } from '../console/output';

export function mcp({ allowRun = false }: { allowRun?: boolean }): void {
  serveMcp(here(), { allowRun });
}
