export { commandsBehind } from './measure/commands-behind';
export { teachFrom } from './remedies/experience';
export { Repair } from './repair';
export { importedBy } from './ask/script-imports';
export type { RepairStep } from './step';
export type { ReportedCause, ReportedSite } from './causes/report';
export { type Allow, Allowances } from './judge/allow';
export { Honesty } from './judge/honesty';
export { findTestsWith } from './judge/related-tests';
