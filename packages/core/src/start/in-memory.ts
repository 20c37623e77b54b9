import { JOURNAL_VERSION } from '../journal/events';
import type { RunResult } from '../journal/result';
import { newRunId } from '../journal/run-id';
import { RunState } from '../journal/state';
import { withSignal } from '../process/with-signal';
import { drive } from '../run/drive';
import type { EngineOptions, EngineWorkflow } from '../run/options';
import { outlineOf } from '../run/outline';
import { Session } from '../run/session';
import { realFolder } from './real-folder';

export function startInMemory(workflow: EngineWorkflow, options: EngineOptions): Promise<RunResult> {
  return withSignal(options, (signal) => {
    const runId = newRunId();
    const cwd = realFolder(options.cwd ?? '.');
    const session = new Session({ runId, root: cwd, cwd }, new RunState(), options);
    session.record({
      type: 'run-started',
      version: JOURNAL_VERSION,
      runId,
      name: workflow.name,
      root: '',
      cwd: '',
      inputs: session.inputs,
      withheld: [],
      tasks: outlineOf(workflow.tasks, session),
      owner: session.owner,
    });
    return drive(session, workflow, signal);
  });
}
