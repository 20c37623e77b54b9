/** A side is absent where there is no such file. */
export interface FileEdit {
  path: string;
  before?: string;
  after?: string;
}

export interface Weakening {
  path: string;
  /** Reads on from the path. */
  reason: string;
}
