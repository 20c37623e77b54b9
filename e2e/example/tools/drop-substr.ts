import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineTask, z } from 'nx-knack/workflow';
import ts from 'typescript';

export default defineTask({
  options: z.strictObject({ folder: z.string() }),

  async execute({ cwd, options }) {
    const folder = join(cwd, options.folder);
    let calls = 0;
    for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
      if (!name.endsWith('.ts')) continue;
      let text = readFileSync(join(folder, name), 'utf8');
      // One call at a time, because each edit moves the text after it.
      for (let call = firstCall(text); call; call = firstCall(text)) {
        text = text.slice(0, call.name.getStart()) + asSlice(call.args) + text.slice(call.end);
        writeFileSync(join(folder, name), text);
        calls++;
      }
    }
    return { outputs: { calls } };
  },
});

function firstCall(text: string) {
  const visit = (node: ts.Node): { name: ts.Node; args: string[]; end: number } | undefined =>
    ts.isCallExpression(node) &&
    ts.isPropertyAccessExpression(node.expression) &&
    node.expression.name.text === 'substr'
      ? { name: node.expression.name, args: node.arguments.map((arg) => arg.getText()), end: node.end }
      : node.forEachChild(visit);
  return visit(ts.createSourceFile('file.ts', text, ts.ScriptTarget.Latest, true));
}

/** `substr` takes a length where `slice` takes an end. */
function asSlice([start = '', length]: string[]): string {
  if (length === undefined) return `slice(${start})`;
  if (/^\d+$/.test(start) && /^\d+$/.test(length))
    return `slice(${start}, ${Number(start) + Number(length)})`;
  return `slice(${start}).slice(0, Math.max(0, ${length}))`;
}
