import { locate } from '#disk';
import { Sandbox } from '../../../tools/testing/sandbox';
import { analyse, listInstincts, observerStatus, learningPathsOf } from '../src';
import { record, storable } from '../src/record/log';

export const ran = (command, more = {}) => ({ kind: 'command', command, exitCode: 0, ...more });
export const edited = (path) => ({ kind: 'edit', edits: [{ path }] });
export const said = (text) => ({ kind: 'prompt', text });
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).flat();
export const commands = (count, name = 'job') => times(count, (index) => ran(`${name}-${index} --go`));

/** A repository with a log of observations, and an observer to call. */
export function observed(files = {}, box = Sandbox.repository(files)) {
  const paths = learningPathsOf(locate(box.root));
  let count = 0;
  return {
    box,
    home: paths,
    log(events, at = Date.now()) {
      const about = () => ({ id: `e${++count}`, at, source: 'claude', session: 's', cwd: box.root });
      record(
        paths,
        storable(
          paths,
          events.map((event) => ({ ...about(), ...event })),
        ),
      );
    },
    analyse: (options = {}) => analyse(paths, { signal: new AbortController().signal, ...options }),
    instincts: () => listInstincts(paths).instincts,
    status: () => observerStatus(paths, { agent: 'mine', awayAfter: '0s', lease: '1m' }),
  };
}

/** An agent that answers as `answer` says, and keeps the command lines of each batch that it took. */
export function analyst(answer = () => ({ value: { instincts: [] } }), contextTokens = 4096) {
  const [prompts, taken] = [[], []];
  async function ask(prompt) {
    prompts.push(prompt);
    const reply = await answer(prompt, prompts.length);
    if (reply.value?.instincts) taken.push(...(prompt.match(/\S+(?= --go)/g) ?? []));
    return reply;
  }
  return { contextTokens, ask, prompts, taken };
}
