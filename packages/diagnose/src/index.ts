/* eslint-disable @typescript-eslint/no-require-imports -- most callers only scrub, so the parsers load on first use */
import type * as Checks from './command/check';
import type * as Uses from './command/uses';
import type * as Forms from './command/writing-forms';
import type * as Diagnose from './diagnose';
import type * as Digest from './digest/digest';
import type * as Fingerprint from './fingerprint';

export type { Check } from './command/check';
export type {
  Category,
  Diagnosis,
  Diagnostic,
  Locator,
  NxTask,
  Position,
  Run,
  TestCounts,
} from './diagnosis';
export { hidesOthers } from './completeness/hiding';
export { isSetByDotenv, noteDotenv } from './scrub/dotenv';
export { findCredentials } from './scrub/known-values';
export { createScrubber, type Scrubber } from './scrub/scrubber';
export { isSecretName } from './scrub/secret-names';
export { REDACTED } from './scrub/span';
export { plainText } from './text/plain-text';
export { plural } from './text/plural';

/** What a command's output means: the verdict, the category, the errors and a fingerprint. */
export const diagnose: typeof Diagnose.diagnose = (...args) =>
  (require('./diagnose') as typeof Diagnose).diagnose(...args);

export const readNxOutput: typeof Diagnose.readNxOutput = (output) =>
  (require('./diagnose') as typeof Diagnose).readNxOutput(output);

/** A run's verdict and errors as text, Markdown or JSON, within a budget of characters. */
export const digest: typeof Digest.digest = (...args) =>
  (require('./digest/digest') as typeof Digest).digest(...args);

/** The checks of a command line run in a folder, apart from launchers, pipes and redirects. */
export const identifyChecks: typeof Checks.identifyChecks = (...args) =>
  (require('./command/check') as typeof Checks).identifyChecks(...args);

/** Whether a pass of the first check shows that the second passes too. */
export const covers: typeof Checks.covers = (...args) =>
  (require('./command/check') as typeof Checks).covers(...args);

const uses = () => require('./command/uses') as typeof Uses;

export const fixersIn: typeof Uses.fixersIn = (...args) => uses().fixersIn(...args);
export const callsIn: typeof Uses.callsIn = (...args) => uses().callsIn(...args);
export const handlesFailure: typeof Uses.handlesFailure = (command) => uses().handlesFailure(command);
export const operandsIn: typeof Uses.operandsIn = (...args) => uses().operandsIn(...args);
export const variablesIn: typeof Uses.variablesIn = (command) => uses().variablesIn(command);
export const programsIn: typeof Uses.programsIn = (...args) => uses().programsIn(...args);
export const scriptNamesIn: typeof Uses.scriptNamesIn = (...args) => uses().scriptNamesIn(...args);

const forms = () => require('./command/writing-forms') as typeof Forms;

export const toWritingForm: typeof Forms.toWritingForm = (...args) => forms().toWritingForm(...args);
export const effectOfCommand: typeof Forms.effectOfCommand = (...args) => forms().effectOfCommand(...args);

const fingerprint = () => require('./fingerprint') as typeof Fingerprint;

export const fingerprintOf: typeof Fingerprint.fingerprintOf = (...args) =>
  fingerprint().fingerprintOf(...args);
export const shapeOf: typeof Fingerprint.shapeOf = (message) => fingerprint().shapeOf(message);
export const steadyWordsOf: typeof Fingerprint.steadyWordsOf = (...args) =>
  fingerprint().steadyWordsOf(...args);
