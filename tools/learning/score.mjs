// Feeds recorded sessions to the installed Claude Code hook, and scores the pairs that it finds.
// node tools/learning/score.mjs <fixes.jsonl> [the root that its paths start at]   (build first)
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { repository } from '../scratch.mjs';

const [file, recordedRoot = '/home/dev/repo'] = process.argv.slice(2);
const total = { labelled: 0, found: 0, false: 0, lessons: 0 };

for (const line of readFileSync(file, 'utf8').trim().split('\n')) {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), 'knack-score-')));
  const { id, events, pairs } = JSON.parse(line.replaceAll(recordedRoot, cwd));
  const node = (args, input) => execFileSync(process.execPath, args, { cwd, input, encoding: 'utf8' });
  execFileSync('git', ['init', '-q'], { cwd });
  for (const [index, event] of events.entries())
    node(
      [join(repository, 'hook.js'), 'claude'],
      JSON.stringify({ cwd, session_id: id, tool_use_id: String(index), ...payloadOf(event) }),
    );

  const fixes = JSON.parse(node([join(repository, 'dist/packages/cli/src/main.js'), 'fixes', '--json']));
  const found = fixes.flatMap(({ failed, fixedBy }) => failed.map((one) => `${one},${fixedBy}`));
  const labelled = pairs.map(String);
  const [missed, wrong] = [
    labelled.filter((pair) => !found.includes(pair)),
    found.filter((pair) => !labelled.includes(pair)),
  ];
  console.log(
    id,
    JSON.stringify({ missed, wrong, taught: fixes.map(({ instincts, why }) => why ?? instincts) }),
  );
  total.labelled += labelled.length;
  total.found += labelled.length - missed.length;
  total.false += wrong.length;
  total.lessons += fixes.flatMap(({ instincts }) => instincts).length;
  rmSync(cwd, { recursive: true });
}
console.log(total);

function payloadOf({ kind, command, exitCode, output, file: path, before, after }) {
  const done = { hook_event_name: 'PostToolUse', tool_response: { stdout: output } };
  if (kind === 'edit')
    return {
      ...done,
      tool_name: 'Edit',
      tool_input: { file_path: path, old_string: before, new_string: after },
    };
  const failed = { hook_event_name: 'PostToolUseFailure', error: `Exit code ${exitCode}\n${output}` };
  return { ...(exitCode ? failed : done), tool_name: 'Bash', tool_input: { command } };
}
