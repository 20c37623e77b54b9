import { InputError, suggest } from '#config';

const TOOLS = 'Bash|Edit|MultiEdit|Write|NotebookEdit|Agent|Task|mcp__.*([eE]xecute|run).*';

export interface Client {
  file: string;
  /** The events, each with the tools that it is for. */
  events?: Record<string, string | undefined>;
  timeout?: number;
  /** The most that it allows at a session's end. */
  endTimeout?: number;
  /** The events at which a turn begins and ends, if the client lets a hook refuse the end. */
  gate?: { begins: string; ends: string; timeout: number };
  /** The variable that has the project's folder. */
  root?: string;
  note?: string;
}

export const CLIENTS: Record<string, Client> = {
  claude: {
    file: '.claude/settings.json',
    events: {
      SessionStart: undefined,
      SessionEnd: undefined,
      UserPromptSubmit: undefined,
      PostToolUse: TOOLS,
      PostToolUseFailure: TOOLS,
    },
    timeout: 10,
    gate: { begins: 'UserPromptSubmit', ends: 'Stop', timeout: 900 },
    root: 'CLAUDE_PROJECT_DIR',
  },
  codex: {
    file: '.codex/hooks.json',
    events: {
      SessionStart: undefined,
      SessionEnd: undefined,
      UserPromptSubmit: undefined,
      PostToolUse: undefined,
    },
    timeout: 10,
    endTimeout: 3,
    gate: { begins: 'UserPromptSubmit', ends: 'Stop', timeout: 900 },
    note: 'Codex runs them only once you trust this project and approve them, with /hooks.',
  },
  gemini: {
    file: '.gemini/settings.json',
    events: {
      SessionStart: undefined,
      SessionEnd: undefined,
      BeforeAgent: undefined,
      AfterTool: 'run_shell_command|replace|write_file',
    },
    timeout: 10_000,
    gate: { begins: 'BeforeAgent', ends: 'AfterAgent', timeout: 900_000 },
    root: 'GEMINI_PROJECT_DIR',
    note: 'Gemini CLI runs them only in a folder that you have trusted.',
  },
  opencode: { file: '.opencode/plugins/nx-knack.js' },
};

export function clientOf(name: string): Client {
  const client = Object.hasOwn(CLIENTS, name) ? CLIENTS[name] : undefined;
  if (!client) throw new InputError(`There is no client "${name}".${suggest(name, Object.keys(CLIENTS))}`);
  return client;
}
