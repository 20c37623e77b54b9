import { asText, type Lookup, required } from './evaluate';
import { ExpressionError, parseTemplate } from './parse';

/** A script, and the variables that carry its values. */
interface Script {
  script: string;
  env: Record<string, string>;
}

type Frame =
  | 'plain'
  | 'case'
  | 'single'
  | 'double'
  | 'backtick'
  | 'arithmetic'
  | 'comment'
  | 'heredoc'
  | 'quoted-heredoc';

/**
 * Each value travels in a variable, and the script only names it. A shell never parses what it expands,
 * so no value can become syntax; we follow the quoting only to make it exactly one word.
 */
export function renderScript(text: string, lookup: Lookup): Script {
  const env: Script['env'] = {};
  const quoting = new Quoting();
  const script = parseTemplate(text).map((part) => {
    if (typeof part === 'string') return quoting.read(part);
    const name = `KNACK_VALUE_${Object.keys(env).length + 1}`;
    const value = asText(required(part, lookup));
    if (value.includes('\0'))
      throw { message: 'a value holds a NUL character, which no command can be given' };
    if (process.platform === 'win32' && /["\r\n]/.test(value))
      throw { message: 'cmd.exe cannot be given a value with a quote or a line break' };
    env[name] = value;
    return quoting.read(quoting.expand(name));
  });
  return { script: script.join(''), env };
}

/** Throws if an expression stands where a value cannot be passed safely. */
export function checkScript(text: string): void {
  renderScript(text.replace(/\$\{\{.*?\}\}/gs, '${{ 0 }}'), () => undefined);
}

class Quoting {
  private readonly frames: Frame[] = ['plain'];
  private heredocs: { delimiter: string; quoted: boolean }[] = [];
  private line = '';
  private escaped = false;

  expand(name: string): string {
    if (process.platform === 'win32') return `"%${name}%"`;
    const frame = this.frames.at(-1);
    const instead = 'Pass the value in "env", and use that variable.';
    if (frame === 'arithmetic')
      throw new ExpressionError(`"\${{ }}" inside $(( )) would be evaluated as code. ${instead}`);
    if (frame === 'quoted-heredoc')
      throw new ExpressionError(`"\${{ }}" cannot be filled in inside a quoted here-document. ${instead}`);
    if (this.escaped)
      throw new ExpressionError('a backslash stands right before "${{". Remove it, or double it.');
    if (frame === 'single') return `'"\${${name}}"'`;
    return frame === 'double' || frame === 'heredoc' ? `\${${name}}` : `"\${${name}}"`;
  }

  /** Follows the text, and gives it back. */
  read(text: string): string {
    for (let at = 0; at < text.length; at++) {
      const char = text.charAt(at);
      const skip = this.escaped ? 0 : this.step(char, text.slice(at, at + 200));
      this.escaped = skip < 0;
      this.line = char === '\n' ? '' : this.line + text.slice(at, at + 1 + Math.max(0, skip));
      at += Math.max(0, skip);
    }
    return text;
  }

  /** Gives how many further characters it took, or -1 if the next one is escaped. */
  private step(char: string, ahead: string): number {
    const { frames } = this;
    const frame = frames.at(-1);
    const enter = (next: Frame, skip = 0) => {
      frames.push(next);
      return skip;
    };
    const leave = () => {
      if (frames.length > 1) frames.pop();
      return 0;
    };
    if (char === '\n' && frame !== 'single' && frame !== 'double') return this.endLine();
    if (frame === 'comment' || frame === 'quoted-heredoc') return 0;
    if (frame === 'single') return char === "'" ? leave() : 0;
    if (char === '\\') return -1;
    if (ahead.startsWith('$((')) return enter('arithmetic') + enter('arithmetic', 2);
    if (ahead.startsWith('$(')) return enter('plain', 1);
    if (char === '`') return frame === 'backtick' ? leave() : enter('backtick');
    if (frame === 'heredoc') return 0;
    if (char === '"') return frame === 'double' ? leave() : enter('double');
    if (frame === 'double') return 0;
    if (frame !== 'arithmetic' && this.startsCommand(ahead, 'case')) return enter('case');
    if (frame === 'case' && this.startsCommand(ahead, 'esac')) return leave();
    // It ends a pattern, and closes nothing.
    if (frame === 'case' && char === ')') return 0;
    if (char === '(' || char === ')')
      return char === ')' ? leave() : enter(frame === 'arithmetic' ? frame : 'plain');
    if (frame === 'arithmetic') return 0;
    if (char === "'") return enter('single');
    if (char === '#' && /(^|[\s;&|(])$/.test(this.line.slice(-1))) return enter('comment');
    const [whole, quote, delimiter] = /^<<-?[ \t]*(['"\\]?)([\w.-]+)['"]?/.exec(ahead) ?? [];
    if (whole && delimiter) this.heredocs.push({ delimiter, quoted: quote !== '' });
    return whole ? whole.length - 1 : 0;
  }

  private startsCommand(ahead: string, word: string): boolean {
    const isWord = ahead.startsWith(word) && !/[^\s;)&|`]/.test(ahead.charAt(word.length));
    return (
      isWord && /(^|[;&|(){!`]|\b(if|then|do|else|elif|while|until))$/.test(this.line.trimEnd().slice(-8))
    );
  }

  private endLine(): number {
    const { frames, heredocs } = this;
    if (frames.at(-1) === 'comment') frames.pop();
    if (frames.at(-1)?.endsWith('heredoc')) {
      if (this.line.trim() !== heredocs[0]?.delimiter) return 0;
      frames.pop();
      heredocs.shift();
    }
    if (heredocs[0]) frames.push(heredocs[0].quoted ? 'quoted-heredoc' : 'heredoc');
    return 0;
  }
}
