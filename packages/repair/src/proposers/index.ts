import type { Proposer, Repair } from '../state/proposal';
import type { ProposerName } from '../state/state';
import { proposeEarlierEdits } from './earlier-run';
import { proposeFixers } from './fixers';
import { proposeInstall } from './install';
import { proposeKnownFixes } from './known-fixes';
import { proposeRefactorings } from './refactorings';
import { proposeRules } from './rules';
import { proposeTidying } from './tidy';
import { proposeCodeFixes } from './typescript';

/** Those that cost no call. `nextStep` has their order. */
export function createProposers(repair: Repair): Record<ProposerName, Proposer> {
  return {
    'earlier-run': proposeEarlierEdits(repair),
    install: proposeInstall(repair),
    ...proposeRefactorings(repair),
    typescript: proposeCodeFixes(repair),
    fixers: proposeFixers(repair),
    ...proposeRules(repair),
    'known-fixes': proposeKnownFixes(repair),
    tidy: proposeTidying(repair),
  };
}
