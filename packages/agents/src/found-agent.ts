/** An agent that this machine seems to have. Finding one starts nothing and asks no server. */
export interface FoundAgent {
  /** A name for it in the configuration. */
  name: string;
  /** What gave it away, such as "codex is on the PATH". */
  sign: string;
  settings: Record<string, unknown>;
}
