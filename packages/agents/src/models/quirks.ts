// What a server's refusals have taught about it. A request that is changed by that is no retry.
import { MAX_OUTPUT_TOKENS, type ModelSettings, OLLAMA_CONTEXT_TOKENS } from './settings';

/** Fewer than this holds no edit, so the server may as well say that the prompt does not fit. */
const LEAST_REPLY_TOKENS = 256;
/** It is few, so that an estimate errs on the safe side. */
const CHARACTERS_IN_A_TOKEN = 3;
const CONTEXT = /(?:maximum context length (?:is|of)|max_model_len ?=|context limit: \d+ \+ \d+ >) ?(\d+)/i;
const PROMPT = /(\d+) (?:in the messages|input tokens|tokens from the input)|context limit: (\d+)/i;

export class Quirks {
  wantsCompletionTokens = false;
  private contextTokens?: number;
  /** The size of a prompt, as the server has counted it. */
  private counted = { characters: 0, tokens: 0 };

  constructor(private readonly settings: ModelSettings) {
    this.contextTokens =
      settings.contextTokens ?? (settings.type === 'ollama' ? OLLAMA_CONTEXT_TOKENS : undefined);
  }

  /** The limit of the reply to a prompt of this many characters. */
  limitFor(characters: number): number {
    const { maxOutputTokens = MAX_OUTPUT_TOKENS } = this.settings;
    const prompt =
      this.counted.tokens +
      Math.ceil(Math.max(0, characters - this.counted.characters) / CHARACTERS_IN_A_TOKEN);
    return Math.min(maxOutputTokens, Math.max(LEAST_REPLY_TOKENS, (this.contextTokens ?? Infinity) - prompt));
  }

  count(characters: number, tokens: number | undefined): void {
    if (tokens) this.counted = { characters, tokens };
  }

  /** Says whether the request would now be another. */
  learnFrom(refusal: string, characters: number): boolean {
    if (
      this.settings.type === 'openai-compatible' &&
      !this.wantsCompletionTokens &&
      /use .?max_completion_tokens/i.test(refusal)
    )
      return (this.wantsCompletionTokens = true);
    const context = CONTEXT.exec(refusal)?.[1];
    if (!context) return false;
    const before = this.limitFor(characters);
    const [, told, ofAnthropic] = PROMPT.exec(refusal) ?? [];
    this.contextTokens = Number(context);
    // "At least" is only what the limit left over, and no count.
    if (!/at least \d+ input/.test(refusal)) this.count(characters, Number(told ?? ofAnthropic));
    return (
      this.limitFor(characters) < before && this.counted.tokens + LEAST_REPLY_TOKENS <= this.contextTokens
    );
  }
}
