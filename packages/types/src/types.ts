import { messageOf } from '#disk';
import { findTypeScript } from './find-typescript';
import type {
  CompilerError,
  FileInHand,
  FixRequest,
  Installation,
  Meaning,
  NameRequest,
  PlaceInfo,
  ProgramScope,
  Span,
  StandIn,
  TscCall,
} from './questions';
import type { Answers, Question } from './worker/protocol';
import { type WorkerContext, WorkerProcess } from './worker-process';

const PATIENCE_MS = 120_000;

/**
 * The workspace's own TypeScript, in a process that the first question starts. No method rejects: what cannot be
 * answered is `undefined`, and the log says why.
 */
export class Types {
  private worker?: WorkerProcess;
  private queue: Promise<unknown> = Promise.resolve();
  private isClosed = false;
  /** The versions that the worker has been asked to load, by their folders. */
  private readonly loaded = new Map<string, string>();
  private readonly loggedReasons = new Set<string>();

  constructor(
    private readonly context: WorkerContext,
    /** How long one question may take. */
    private readonly patienceMs = PATIENCE_MS,
  ) {}

  /** For each file, for each span: the expression that has exactly this span. All the files' texts stand in together. */
  describe(requests: (FileInHand & { spans: Span[] })[]): Promise<((PlaceInfo | undefined)[] | undefined)[]> {
    const questions = requests.map(({ path, spans }) => ({ type: 'describe' as const, path, spans }));
    return this.ask(questions, toStandIns(requests));
  }

  /** For each file, what some of its names stand for. A file that no tsconfig has gets no answer. */
  resolveNames(
    requests: { path: string; names: NameRequest[] }[],
    standIns: StandIn[] = [],
    scope: ProgramScope = 'whole',
  ): Promise<(Meaning[] | undefined)[]> {
    const questions = requests.map((request) => ({ type: 'resolve' as const, scope, ...request }));
    return this.ask(questions, standIns);
  }

  /** For each file, its own type errors. */
  listFileErrors(paths: string[], standIns: StandIn[]): Promise<(CompilerError[] | undefined)[]> {
    const questions = paths.map((path) => ({ type: 'file-errors' as const, path }));
    return this.ask(questions, standIns);
  }

  /** The errors that `tsc` would print. */
  async listErrors(call: TscCall, standIns: StandIn[] = []): Promise<CompilerError[] | undefined> {
    const [errors] = await this.ask([{ type: 'errors', path: call.config, call }], standIns);
    return errors;
  }

  /** The file's text with some code fixes made. Nothing is written. TypeScript 7 has no code fixes. */
  async applyFixes(file: FileInHand, fixes: FixRequest[]): Promise<string | undefined> {
    const [text] = await this.ask([{ type: 'fix', path: file.path, fixes }], toStandIns([file]));
    return text;
  }

  /** Ends the process. Later questions get no answer. */
  async close(): Promise<void> {
    this.isClosed = true;
    await this.worker?.end();
  }

  private ask<Asked extends Question>(questions: Asked[], standIns: StandIn[]) {
    const answers = this.queue.then(() => this.askWorker(questions, standIns));
    this.queue = answers;
    return answers as Promise<(Answers[Asked['type']] | undefined)[]>;
  }

  private async askWorker(questions: Question[], standIns: StandIn[]): Promise<unknown[]> {
    const noAnswers = questions.map(() => undefined);
    if (this.isClosed || this.context.signal.aborted) return noAnswers;
    const addressed = questions.map((question) => ({ question, typescript: this.locate(question.path) }));
    const installations = addressed.flatMap(({ typescript }) => typescript ?? []);
    if (installations.length === 0) return noAnswers;

    try {
      await this.dropOutdatedWorker(installations);
      if (this.isClosed) return noAnswers;
      this.worker ??= new WorkerProcess(this.context);
      const { answers, problems } = await this.worker.ask({ addressed, standIns }, this.patienceMs);
      for (const problem of problems) this.logOnce(problem);
      return answers;
    } catch (error) {
      // What has crashed or hung would do so again, at the same cost.
      if (!this.isClosed && !this.context.signal.aborted)
        this.context.logger.info(`going on without a warm TypeScript: ${messageOf(error)}`);
      await this.close();
      return noAnswers;
    }
  }

  private locate(path: string): Installation | undefined {
    try {
      return findTypeScript(path);
    } catch (error) {
      this.logOnce(messageOf(error));
      return undefined;
    }
  }

  /** An install may replace TypeScript during a repair, and a process cannot unload it. */
  private async dropOutdatedWorker(installations: Installation[]): Promise<void> {
    const isReplaced = ({ folder, version }: Installation) =>
      this.loaded.has(folder) && this.loaded.get(folder) !== version;
    if (installations.some(isReplaced)) {
      await this.worker?.end();
      this.worker = undefined;
    }
    for (const { folder, version } of installations) this.loaded.set(folder, version);
  }

  private logOnce(reason: string): void {
    if (!this.loggedReasons.has(reason)) this.context.logger.debug(`no answer about types: ${reason}`);
    this.loggedReasons.add(reason);
  }
}

function toStandIns(files: FileInHand[]): StandIn[] {
  return files.flatMap(({ path, text }) => (text === undefined ? [] : { path, text }));
}
