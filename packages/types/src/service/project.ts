import { dirname } from 'node:path';
import type * as TypeScript from 'typescript';
import { Probes } from '../files/probes';
import type { FileView } from '../files/view';
import type { ProgramScope } from '../questions';
import type { Configs } from './configs';
import { createFileHost, type ServiceApi } from './host';

const IN_PACKAGE = /[/\\]node_modules[/\\]/;
/** `await import()` needs the type of a promise, and nothing needs the DOM's. */
const OF_LANGUAGE = /[/\\]lib\.(?:es|decorators|d\.ts)[^/\\]*$/;

/** What the projects of one TypeScript share. */
export interface Shared {
  ts: ServiceApi;
  files: FileView;
  configs: Configs;
  /** A registry holds one text for each file, and the scopes see different ones. */
  registries: Record<ProgramScope, TypeScript.DocumentRegistry>;
}

/** With what `tsserver` gives a language service, and the declarations leave out. */
interface Host extends TypeScript.LanguageServiceHost {
  useSourceOfProjectReferenceRedirect(): boolean;
  hasInvalidatedResolutions(): boolean;
  getParsedCommandLine(path: string): TypeScript.ParsedCommandLine | undefined;
}

/** The language service of one tsconfig. */
export class Project {
  readonly ts: ServiceApi;
  private readonly service: TypeScript.LanguageService;
  private readonly probes = new Probes();
  private builder?: TypeScript.EmitAndSemanticDiagnosticsBuilderProgram;
  private epoch = 0;
  private mustResolveAgain = false;

  constructor(
    private readonly config: string,
    private readonly scope: ProgramScope,
    private readonly shared: Shared,
  ) {
    this.ts = shared.ts;
    this.service = shared.ts.createLanguageService(this.createHost(), shared.registries[scope]);
  }

  /** Brings the service up to the files as they are. */
  update(): { service: TypeScript.LanguageService; program: TypeScript.Program } {
    const { service, probes } = this;
    const { epoch } = this.shared.files;
    // TypeScript notices a new text, but not that an import would now lead to another file.
    this.mustResolveAgain ||= this.epoch !== epoch && probes.hasChanged();
    if (this.mustResolveAgain) probes.clear();
    this.epoch = epoch;
    const program = service.getProgram();
    this.mustResolveAgain = false;
    if (!program) throw new Error(`${this.config} gives no program`);
    return { service, program };
  }

  /** As under `tsc --watch`, it keeps the errors of the files that no change has reached. */
  updateBuilder(): TypeScript.BuilderProgram {
    const { ts } = this;
    const host = {
      useCaseSensitiveFileNames: () => ts.sys.useCaseSensitiveFileNames,
      createHash: ts.sys.createHash,
    };
    this.builder = ts.createEmitAndSemanticDiagnosticsBuilderProgram(
      this.update().program,
      host,
      this.builder,
    );
    return this.builder;
  }

  readConfig(): TypeScript.ParsedCommandLine {
    const parsed = this.shared.configs.read(this.config);
    if (!parsed) throw new Error(`${this.config} cannot be read`);
    return parsed;
  }

  dispose(): void {
    this.service.dispose();
  }

  private createHost(): Host {
    const { ts, files, configs } = this.shared;
    const fileHost = createFileHost(ts, files, this.probes, dirname(this.config));
    const isLeftOut = (path: string) =>
      this.scope === 'workspace' && IN_PACKAGE.test(files.followLinks(path)) && !OF_LANGUAGE.test(path);
    const readScript = (path: string) => (isLeftOut(path) ? '' : files.readFile(path));
    return {
      ...fileHost,
      useCaseSensitiveFileNames: () => ts.sys.useCaseSensitiveFileNames,
      getDefaultLibFileName: ts.getDefaultLibFilePath,
      getProjectVersion: () => String(this.epoch),
      getCompilationSettings: () => this.readConfig().options,
      getProjectReferences: () => this.readConfig().projectReferences,
      getScriptFileNames: () => this.readConfig().fileNames,
      getParsedCommandLine: (path) => configs.read(path),
      // A text is its own version, so no edit can be missed.
      getScriptVersion: (path) => readScript(path) ?? '\0',
      getScriptSnapshot(path) {
        const text = readScript(path);
        return text === undefined ? undefined : ts.ScriptSnapshot.fromString(text);
      },
      useSourceOfProjectReferenceRedirect: () => true,
      hasInvalidatedResolutions: () => this.mustResolveAgain,
    };
  }
}
