import { dirname, resolve } from 'node:path';
import type { ParsedCommandLine } from 'typescript';
import { Probes } from '../files/probes';
import type { FileView } from '../files/view';
import { createFileHost, type ServiceApi } from './host';

/** Nothing is emitted, so no output can overwrite an input. */
const OVERRIDES = { suppressOutputPathCheck: true };

/** The parsed tsconfigs. One stays the same object until it changes, since TypeScript compares them by identity. */
export class Configs {
  private readonly known = new Map<string, { parsed?: ParsedCommandLine; probes: Probes; epoch: number }>();

  constructor(
    private readonly ts: ServiceApi,
    private readonly files: FileView,
  ) {}

  read(fileName: string): ParsedCommandLine | undefined {
    const { ts, files } = this;
    const path = resolve(fileName);
    const known = this.known.get(path);
    if (known && (known.epoch === files.epoch || !known.probes.hasChanged())) {
      known.epoch = files.epoch;
      return known.parsed;
    }

    const probes = new Probes();
    const parsed = ts.getParsedCommandLineOfConfigFile(path, OVERRIDES, {
      ...createFileHost(ts, files, probes, dirname(path)),
      useCaseSensitiveFileNames: ts.sys.useCaseSensitiveFileNames,
      // The result is then `undefined`, which the callers report.
      onUnRecoverableConfigFileDiagnostic() {},
    });
    this.known.set(path, { parsed, probes, epoch: files.epoch });
    return parsed;
  }
}
