// What a run needs once it starts a command or meets text that may hold a secret.
export { CommandError, Commands, succeeded } from './commands';
export { countNotedSecrets, scrubberFor } from './secrets';
