import { adrKind } from './adr';
import { affectedKind } from './affected';
import { agentKind } from './agent';
import { approveKind } from './approve';
import { benchmarkKind } from './benchmark';
import { commandKind } from './command';
import { fixKind } from './fix';
import { nxKind } from './nx';
import { runKind } from './run';
import { usesKind } from './uses';
import { workflowKind } from './workflow';

/** The kinds that can stand in `verify`. */
export const checkKinds = [runKind, nxKind, commandKind, benchmarkKind, affectedKind] as const;

export const kinds = [
  runKind,
  nxKind,
  commandKind,
  benchmarkKind,
  usesKind,
  agentKind,
  fixKind,
  approveKind,
  workflowKind,
  adrKind,
] as const;
