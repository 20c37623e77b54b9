import { isDeepStrictEqual } from 'node:util';

/** What some work has asked about files, so as to tell later whether it would get the same answers. */
export class Probes {
  private readonly made = new Map<string, { repeat(): unknown; answer: unknown }>();

  /** Gives the same function, but one whose calls are remembered. */
  watch<Args extends unknown[], Result>(name: string, probe: (...args: Args) => Result) {
    return (...args: Args): Result => {
      const answer = probe(...args);
      this.made.set(`${name} ${args.join()}`, { repeat: () => probe(...args), answer });
      return answer;
    };
  }

  hasChanged(): boolean {
    return [...this.made.values()].some(({ repeat, answer }) => !isDeepStrictEqual(repeat(), answer));
  }

  clear(): void {
    this.made.clear();
  }
}
