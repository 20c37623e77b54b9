import { messageOf } from '#disk';
import { shortenToLine } from '../../instincts/compose';
import type { Database } from '../../instincts/database';
import { withLibrary } from '../../instincts/open';
import type { LearningPaths } from '../../record/paths';
import type { Stored } from '../../record/log';
import { backlogOf, type Item, moveCursor, take } from '../store/backlog';
import { forgetUnconfirmed, habitsOf } from '../store/habits';
import { noteProgress, progressOf } from '../store/state';
import { type Candidate, lineOf, promptFor, roomIn } from './prompt';
import { ANSWER_SCHEMA, candidateOf, merge, type HabitProposal, proposalsIn } from './proposals';

/** A batch that has failed this often is split. */
const MOST_FAILURES = 3;

/** The observer's agent. */
export interface Analyst {
  contextTokens: number;
  /** Does not throw. When the signal aborts it stops, and leaves nothing running. */
  ask(prompt: string, schema: Record<string, unknown>, signal: AbortSignal): Promise<Reply>;
}

/** A `budget` that is used up is nobody's fault. With `agent`, any other batch would fail too. */
type Fault = { fault: string; blame: 'batch' | 'agent' | 'budget' };

export type Reply = { value: unknown } | Fault;

export interface ModelReport {
  analysed: number;
  /** Proposals whose citations did not hold. */
  refused: number;
  setAside: number;
  /** Why it stopped before the end. */
  fault?: string;
}

export class ModelPass {
  readonly report: ModelReport = { analysed: 0, refused: 0, setAside: 0 };
  private readonly known: Candidate[];
  private readonly room;

  constructor(
    private readonly home: LearningPaths,
    private readonly db: Database,
    private readonly analyst: Analyst,
    private readonly signal: AbortSignal,
  ) {
    this.room = roomIn(analyst.contextTokens);
    // What was learned from a fix is counted by its own replays.
    const instincts = withLibrary(home, {}, (library) => library.find('fingerprint IS NULL'));
    const all = [...habitsOf(db, 'model'), ...instincts].map((one) => [one.id, candidateOf(one)] as const);
    this.known = [...new Map(all).values()];
  }

  /** Sends batch after batch, for as long as `mayGoOn`. A failure ends it, unless the batch is being split. */
  async drain(mayGoOn: () => boolean): Promise<void> {
    const { db } = this;
    while (!this.signal.aborted && mayGoOn()) {
      const { suspects, model } = progressOf(db);
      const batch = this.next(suspects > 0 ? Math.ceil(suspects / 2) : Infinity);
      if (batch.length === 0) break;
      const seen = batch.map((item) => item.seen);
      const failed = await this.send(seen, () => {
        moveCursor(db, 'model', batch);
        noteProgress(db, {
          model: model + batch.length,
          failures: 0,
          suspects: Math.max(0, suspects - batch.length),
        });
      });
      if (failed && (failed.blame !== 'batch' || !this.narrow(batch, failed.fault))) break;
    }
    forgetUnconfirmed(db);
  }

  /** Tries each observation that was set aside once more, alone. */
  async replay(): Promise<void> {
    const { db } = this;
    for (const { number } of db.all<{ number: number }>('SELECT number FROM aside')) {
      const rows = db.all<{ json: string }>('SELECT json FROM aside WHERE number = ?', number);
      const seen = rows.map(({ json }) => JSON.parse(json) as Stored);
      const { fault } = this.report;
      const failed = await this.send(seen, () => {
        db.run('DELETE FROM aside WHERE number = ?', number);
        noteProgress(db, { model: progressOf(db).model + 1 });
      });
      this.report.fault ??= fault;
      if (failed && failed.blame !== 'batch') return;
    }
  }

  private next(most: number): Item[] {
    let left = this.room.log;
    const fits = ({ seen }: Item, taken: number) => (left -= lineOf(seen).length + 8) >= 0 && taken < most;
    return take(backlogOf(this.home, this.db, 'model'), fits);
  }

  /** `finish` runs in the transaction that saves a valid answer. */
  private async send(batch: Stored[], finish: () => void): Promise<Fault | undefined> {
    const { home, db, known, report } = this;
    const { prompt, shown } = promptFor(batch.map(lineOf), known, this.room.instincts);
    const reply = read(await this.analyst.ask(prompt, ANSWER_SCHEMA, this.signal));
    if ('fault' in reply) {
      if (this.signal.aborted) return { fault: 'it was stopped', blame: 'agent' };
      const lastFault = { at: Date.now(), message: (report.fault = shortenToLine(reply.fault, 400)) };
      noteProgress(db, { lastFault, faults: progressOf(db).faults + Number(reply.blame !== 'budget') });
      return reply;
    }
    db.transaction(() => {
      report.refused += merge(home, db, reply.proposals, { batch, shown, known });
      finish();
      noteProgress(db, { faults: 0, lastFault: undefined });
    });
    report.analysed += batch.length;
    report.fault = undefined;
    return undefined;
  }

  /** Counts a failure. From the third on it halves the batch, down to the one observation to set aside. */
  private narrow(batch: Item[], why: string): boolean {
    const { db } = this;
    const { failures, suspects } = progressOf(db);
    if (suspects === 0 && failures + 1 < MOST_FAILURES) {
      noteProgress(db, { failures: failures + 1 });
      return false;
    }
    db.transaction(() => {
      noteProgress(db, { failures: 0, suspects: batch.length > 1 ? batch.length : 0 });
      if (batch.length > 1) return;
      db.run(
        'INSERT INTO aside (why, json) VALUES (?, ?)',
        shortenToLine(why, 400),
        JSON.stringify(batch[0]?.seen),
      );
      moveCursor(db, 'model', batch);
      this.report.setAside++;
    });
    return true;
  }
}

function read(reply: Reply): Fault | { proposals: HabitProposal[] } {
  try {
    return 'fault' in reply ? reply : { proposals: proposalsIn(reply.value) };
  } catch (error) {
    return { fault: messageOf(error), blame: 'batch' } as const;
  }
}
