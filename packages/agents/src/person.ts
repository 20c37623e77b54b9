import { Suspension } from '#disk';
import type { Agent } from './contract';

/** The run waits with the prompt on show, and goes on when the person has edited and resumed it. */
export function personAgent(): Agent {
  return {
    about: {},
    async ask({ prompt, done, meter }) {
      if (!done) {
        meter.admit();
        throw new Suspension(prompt);
      }
      meter.spend({ turns: 1, inputTokens: 0, outputTokens: 0, usd: 0 });
      return { text: done.answer ?? '' };
    },
    check: () => Promise.resolve({ ok: true, detail: 'a run waits for "knack resume"' }),
  };
}
