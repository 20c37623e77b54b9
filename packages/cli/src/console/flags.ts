/** What every command takes. */
export interface Flags {
  json?: boolean;
}
