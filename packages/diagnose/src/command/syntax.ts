import { tokenize } from './tokens';

export type Joint = '&&' | '||' | ';' | '&';

export interface Pipeline {
  commands: Command[];
  /** What follows it. */
  joint: Joint;
  /** It is the condition of an `if` or a loop, or negated, so its failure is an answer. */
  condition: boolean;
  /** It is in a loop, which keeps only the exit code of its last round. */
  looped?: boolean;
}

export interface Command {
  words: string[];
  /** The content of `( … )` or `{ …; }`. */
  group?: { pipelines: Pipeline[]; subshell: boolean };
  /** The files that standard output and standard error are sent to. */
  stdout?: string;
  stderr?: string;
}

const DEEPEST = 20;
const CONDITIONS = /^(?:if|elif|while|until|!)$/;
const KEYWORDS = /^(?:then|else|fi|do|done|esac)$/;

/** Reads lists, pipelines and groups. The bodies of `if` and loops are read as if they ran once. */
export function parseShell(source: string): Pipeline[] {
  const tokens = tokenize(source);
  let position = 0;
  let loops = 0;

  function parseList(close: string | undefined, depth: number): Pipeline[] {
    const pipelines: Pipeline[] = [];
    let pipeline: Pipeline = { commands: [], joint: ';', condition: false };
    let command: Command = { words: [] };

    function endCommand(): void {
      const loopHeader = /^(?:for|case|select)$/.test(command.words[0] ?? '');
      if (command.group || (command.words.length > 0 && !loopHeader)) pipeline.commands.push(command);
      command = { words: [] };
    }

    function endPipeline(joint: Joint): void {
      endCommand();
      if (pipeline.commands.length > 0) pipelines.push({ ...pipeline, joint, looped: loops > 0 });
      pipeline = { commands: [], joint: ';', condition: false };
    }

    for (let token; (token = tokens[position++]);) {
      const { kind, text } = token;
      const first = command.words.length === 0;
      if (text === close && (first || kind === 'operator')) break;
      if (first && (text === 'do' || text === 'done')) loops += text === 'do' ? 1 : -1;
      if (kind === 'redirect') redirect(command, text, tokens[position++]?.text ?? '');
      else if (first && (text === '(' || text === '{') && depth < DEEPEST)
        command.group = { pipelines: parseList(text === '(' ? ')' : '}', depth + 1), subshell: text === '(' };
      else if (kind === 'word' && first && CONDITIONS.test(text)) pipeline.condition = true;
      else if (kind === 'word' && !(first && KEYWORDS.test(text))) command.words.push(text);
      else if (kind === 'word' || (text === '\n' && first && !command.group)) continue;
      else if (text === '|' || text === '|&') endCommand();
      else endPipeline(text === '&&' || text === '||' || text === '&' ? text : ';');
    }
    endPipeline(';');
    return pipelines;
  }

  return parseList(undefined, 0);
}

function redirect(command: Command, operator: string, target: string): void {
  if (!operator.includes('>')) return;
  if (operator.endsWith('&') && /^[\d-]$/.test(target)) {
    if (operator === '2>&') command.stderr = command.stdout;
    return;
  }
  if (!operator.startsWith('2')) command.stdout = target;
  if (/^2|&/.test(operator)) command.stderr = target;
}
