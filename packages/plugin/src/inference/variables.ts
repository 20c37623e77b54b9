// What our task hook puts in the environment, for Nx's hasher and for our executors.

/** When Nx was about to hash the tree. */
export const HASHED_AT = 'KNACK_NX_HASHED_AT';
/** An input of our cached targets, so that a dry run's listing is never replayed. */
export const DRY_RUN = 'KNACK_DRY_RUN';
/** An input of our cached targets: the hash of the files that the command's `--input` flags name. */
export const NAMED_FILES = 'KNACK_NAMED_FILES';
/** We turned Nx's cache off for this command; the user did not. */
export const CACHE_HELD = 'KNACK_NX_CACHE_HELD';
/** An input of the benchmark target, for what a flag makes it depend on. */
export const BENCHMARK_KEY = 'KNACK_BENCHMARK_KEY';
/**
 * An input of every pipeline, and new for each command that may ask for fixes or other targets. Nx caches
 * a target in all its configurations or in none, so this is how `fix` is never replayed.
 */
export const ONCE = 'KNACK_PIPELINE_ONCE';
/** The command's `--parallel`, which Nx does not tell an executor. */
export const PARALLEL = 'KNACK_NX_PARALLEL';
/** Set under `run-many` and `affected`, which hide the output of tasks that passed. */
export const MANY = 'KNACK_NX_MANY';
/** The command's `--base`, which Nx does not tell an executor. */
export const BASE = 'KNACK_NX_BASE';
/** An input of the cached targets that read the base: the commit at which the branch left it. */
export const BASE_COMMIT = 'KNACK_NX_BASE_COMMIT';
