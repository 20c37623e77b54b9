import { closeSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { makePrivateFolder, writeAll } from '#disk';

/** An append-only file that opens on first use. Losing a log must not fail the work it describes. */
export class LogFile {
  private fd?: number;
  private broken = false;

  constructor(
    readonly path: string,
    private readonly onError: (error: unknown) => void,
  ) {}

  write(text: string): void {
    if (this.broken) return;
    try {
      if (this.fd === undefined) makePrivateFolder(dirname(this.path));
      writeAll((this.fd ??= openSync(this.path, 'a', 0o600)), Buffer.from(text));
    } catch (error) {
      this.broken = true;
      this.onError(error);
    }
  }

  close(): void {
    if (this.fd !== undefined) closeSync(this.fd);
    this.fd = undefined;
  }
}
