import type { Setting } from '../../packages/plugin/src/generators/ci/template';

/** What the generator `ci` finds in a plain npm workspace with no agent. */
export const CI_SETTING: Setting = {
  node: 'node-version: 24',
  manager: 'npm',
  managerVersion: '11.0.0',
  isManagerDeclared: false,
  usesUv: false,
  keys: [],
  programs: [],
  branch: 'main',
  reviews: [],
  publish: 'none',
};
