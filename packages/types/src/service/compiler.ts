// TypeScript 5 and 6.
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { getHeapStatistics } from 'node:v8';
import type { ParsedCommandLine } from 'typescript';
import type { FileView } from '../files/view';
import type { Compiler, Config, Program } from '../program/compiler';
import type { ProgramScope } from '../questions';
import { Configs } from './configs';
import type { ServiceApi } from './host';
import { readProgram } from './program';
import { Project, type Shared } from './project';

/** Once this much of the heap is in use, each project that is opened replaces the one that was used longest ago. */
const FULL_HEAP_SHARE = 0.5;

export class ServiceCompiler implements Compiler {
  private readonly shared: Shared;
  /** In the order of their last use. */
  private readonly projects = new Map<string, Project>();
  private readonly summaries = new WeakMap<ParsedCommandLine, Config>();

  constructor(folder: string, files: FileView) {
    const ts = createRequire(__filename)(folder) as ServiceApi;
    const createRegistry = () => ts.createDocumentRegistry(ts.sys.useCaseSensitiveFileNames);
    const registries = { whole: createRegistry(), workspace: createRegistry() };
    this.shared = { ts, files, registries, configs: new Configs(ts, files) };
  }

  readConfig(path: string): Config | undefined {
    const { ts, configs } = this.shared;
    const parsed = configs.read(path);
    if (!parsed) return undefined;
    const { fileNames, projectReferences = [], options } = parsed;
    const summary = this.summaries.get(parsed) ?? {
      files: new Set(fileNames.map((name) => resolve(name))),
      references: projectReferences.map((reference) => resolve(ts.resolveProjectReferencePath(reference))),
      options,
    };
    this.summaries.set(parsed, summary);
    return summary;
  }

  openProgram(config: string, scope?: ProgramScope): Program {
    return readProgram(this.openProject(config, scope));
  }

  openProject(config: string, scope: ProgramScope = 'whole'): Project {
    const key = `${scope} ${config}`;
    if (!this.projects.has(key)) this.makeRoom();
    const project = this.projects.get(key) ?? new Project(config, scope, this.shared);
    this.projects.delete(key);
    this.projects.set(key, project);
    return project;
  }

  private makeRoom(): void {
    const { used_heap_size: usedBytes, heap_size_limit: limitBytes } = getHeapStatistics();
    const [oldest] = this.projects;
    if (!oldest || usedBytes < limitBytes * FULL_HEAP_SHARE) return;
    const [key, project] = oldest;
    project.dispose();
    this.projects.delete(key);
  }
}
