export const BENCHMARK_GLOBS = ['ts', 'mts', 'js', 'mjs'].map((extension) => `*.bench.${extension}`);

/** Vitest's benchmarks have the same names, so ours are known by what they import. */
export function isBenchmark(name: string, read: () => string): boolean {
  return /\.bench\.m?[jt]s$/.test(name) && read().includes('nx-knack/bench');
}
