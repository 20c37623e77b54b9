import type { Proposer, Repair } from '../state/proposal';
import type { ProposerName } from '../state/state';
import { proposeEarlierEdits } from './earlier-run';
import { proposeFixers } from './fixers';
import { proposeGenerators } from './generators';
import { proposeInstall } from './install';
import { proposeKnownFixes } from './known-fixes';
import { proposeRefactorings } from './refactorings';
import { proposeRules } from './rules';
import { proposeSnapshots } from './snapshots';
import { proposeTidying } from './tidy';
import { proposeCodeFixes } from './typescript';

/** Those that cost no call. `nextStep` has their order. */
export function createProposers(repair: Repair): Record<ProposerName, Proposer> {
  return {
    'earlier-run': proposeEarlierEdits(repair),
    install: proposeInstall(repair),
    ...proposeRefactorings(repair),
    generators: proposeGenerators(repair),
    typescript: proposeCodeFixes(repair),
    fixers: proposeFixers(repair),
    ...proposeRules(repair),
    'known-fixes': proposeKnownFixes(repair),
    snapshots: proposeSnapshots(repair),
    tidy: proposeTidying(repair),
  };
}
