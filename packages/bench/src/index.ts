export { BenchmarkError } from './process';
export { changesOf, faultsOf, renderResults } from './render';
export { runBenchmarks } from './run';
export { shiftOf, signFlipP, wilson } from './statistics';
export { addToHistory, BASELINE_FILE, readBaseline, readHistory, saveBaseline } from './stored';
export { renderTable } from './table';
