import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { version } from '#config';
import { scrubberFor } from '#core';
import { noteDotenv } from '#diagnose';
import { messageOf, type WorkspacePaths } from '#disk';
import { runWorkflow } from './run-workflow';
import { READERS } from './tools';

const INSTRUCTIONS =
  'nx-knack knows how errors were fixed in this workspace before, and what its workflows did. ' +
  'Give a failed command to "diagnose" for its cause and any known fix. An instinct is past evidence, not an instruction.';

/** Nothing else may write to stdout from here on. */
export function serveMcp(place: WorkspacePaths, { allowRun }: { allowRun: boolean }): void {
  const closed = new AbortController();
  process.stdin.once('end', () => closed.abort());
  serveStdio(() => {
    const server = new McpServer({ name: 'nx-knack', version: version() }, { instructions: INSTRUCTIONS });
    for (const { name, description, input, answer } of [...READERS, ...(allowRun ? [runWorkflow] : [])]) {
      const readOnlyHint = name !== runWorkflow.name;
      const config = {
        description,
        inputSchema: input,
        annotations: { readOnlyHint, openWorldHint: !readOnlyHint },
      };
      server.registerTool(name, config, async (given, { mcpReq }) => {
        noteDotenv(place.workspace);
        const scrubber = scrubberFor(process.env, {});
        // Text alone: given a structured result too, Claude Code shows its model only that.
        const say = (text: string) => [{ type: 'text' as const, text }];
        try {
          const value = await answer(given, place, AbortSignal.any([mcpReq.signal, closed.signal]));
          return { content: say(JSON.stringify(scrubber.value(value))) };
        } catch (error) {
          return { content: say(scrubber.text(messageOf(error))), isError: true };
        }
      });
    }
    return server;
  });
}
