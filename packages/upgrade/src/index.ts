export { upgradePackages } from './from-nothing';
export { repairBranch } from './of-branch';
