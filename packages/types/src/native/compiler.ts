// TypeScript 7.1, whose compiler is a native process of its own.
import { join, resolve } from 'node:path';
import type { FileView } from '../files/view';
import type { Compiler, Config, Program } from '../program/compiler';
import { type Client, loadNativeApi, type NativeApi, type Snapshot } from './api';
import { readProgram } from './program';

export class NativeCompiler implements Compiler {
  private readonly ts: NativeApi;
  private readonly client: Client;
  private readonly snapshots = new Map<string, { snapshot: Snapshot; epoch: number }>();
  private readonly configs = new Map<string, { config: Config; epoch: number }>();

  constructor(
    folder: string,
    private readonly files: FileView,
  ) {
    this.ts = loadNativeApi(folder);
    this.client = new this.ts.API({ cwd: folder, fs: createFileCallbacks(this.ts, files) });
  }

  readConfig(path: string): Config | undefined {
    const { epoch } = this.files;
    const known = this.configs.get(path);
    if (known?.epoch === epoch) return known.config;
    if (!this.files.isFile(path)) return undefined;

    const { fileNames, projectReferences = [], options } = this.client.parseConfigFile(path);
    const config = {
      files: new Set(fileNames.map((name) => resolve(name))),
      references: projectReferences.map((reference) => toConfigPath(reference.path)),
      options,
    };
    this.configs.set(path, { config, epoch });
    return config;
  }

  openProgram(config: string): Program {
    const project = this.takeSnapshot(config).getConfiguredProject(config);
    if (!project) throw new Error(`${config} gives no program`);
    return readProgram(project, this.ts);
  }

  private takeSnapshot(config: string): Snapshot {
    const { epoch } = this.files;
    const known = this.snapshots.get(config);
    if (known?.epoch === epoch) return known.snapshot;
    const fileNotifications = { invalidateAll: true };
    const snapshot = this.client.createSnapshot({ openProjects: [config], fileNotifications });
    // Until now the old one has kept the unchanged files parsed.
    known?.snapshot.dispose();
    this.snapshots.set(config, { snapshot, epoch });
    return snapshot;
  }
}

function toConfigPath(reference: string): string {
  return resolve(reference.endsWith('.json') ? reference : join(reference, 'tsconfig.json'));
}

function createFileCallbacks({ serverFS }: NativeApi, files: FileView) {
  return {
    readFile: (path: string) => (files.hasStandIn(path) ? files.readFile(path) : serverFS.useOS),
    fileExists: (path: string) => files.isFile(path),
    directoryExists: (path: string) => files.isFolder(path),
    getAccessibleEntries: (path: string) => files.listFolder(path),
    realpath: (path: string) => files.findRealPath(path),
    stat: serverFS.useOS,
    writeFile: serverFS.error,
    removeFile: serverFS.error,
  };
}
