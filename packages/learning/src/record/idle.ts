/** A command line made of these alone checks nothing. */
const IDLE =
  /^(?:\s*(?:ls|cd|cat|head|tail|grep|rg|find|echo|pwd|wc|sort|which|sed -n|git (?:status|diff|log|show))\b[^;&|\n`$]*(?:[;&|\n]+|$))+$/;

/** In the name of an open failure of such a line, which only another such line can end. */
export const IDLE_MARK = 'idle';

export function isIdle(command: string): boolean {
  return command.length < 2000 && IDLE.test(command);
}
