export { commandsBehind } from './commands-behind';
export { teachFrom } from './experience';
export { Repair } from './repair';
export { importedBy } from './script-imports';
export type { RepairStep } from './step';
