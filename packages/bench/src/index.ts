export { shiftOf, signFlipP, wilson } from './statistics';
export { renderTable } from './table';
