import { scripted, withAgents } from '../../../../tools/testing/agents';

const report = async (box) => box.callJson('ci', 'run', '--to', box.out);

test('annotations are spread over the causes, with no repeats, and the summary is inert', async () => {
  const many = Array.from(
    { length: 30 },
    (_, line) => `a.ts(${line + 1},1): error TS2304: Cannot find name 'x'.`,
  );
  const output = [...many, many[0], 'a.ts(40,1): error TS2322: Type <img src=x> | @all is wrong.'].join('\n');
  const box = withAgents({}, { 'a.ts': '', 'output.txt': output });
  const fix = { run: 'cat output.txt; exit 2' };
  await box.call('run', box.workflow({ tasks: [{ id: 'heal', fix, patience: 1 }] }));
  const { annotations, markdown } = await report(box);
  expect(new Set(annotations).size).toBe(10);
  expect(annotations[1]).toMatch(/^::error .*file=a.ts,line=40::TS2322/);
  expect(markdown).toMatch(/^## The checks fail: 31 errors from 2 causes\n/);
  expect(markdown).toContain('Type \\<img src=x\\> \\| `@all` is wrong.');
});

test("the patch is the run's own, and git applies it exactly", async () => {
  const edits = `printf 'b\\r\\n' >> crlf.txt; printf '\\0\\377' > 'new é.bin'; rm gone.txt; chmod +x run.sh; ln -s run.sh link; : > empty`;
  const box = withAgents({}, { 'crlf.txt': 'a\r\n', 'gone.txt': 'x', 'run.sh': 'true\n' });
  await box.call('run', box.workflow({ tasks: [{ id: 'edit', run: edits }] }));
  const edited = box.picture();
  box.write({ 'junit.xml': 'stray' });
  await report(box);
  box.reset();
  box.sh('git apply --index $OUT/heal.patch');
  expect(box.picture()).toEqual(edited);
});

test('a run that was rolled back has no patch', async () => {
  const box = withAgents(scripted('a', 'echo x > a.txt'));
  box.write({ '../out/heal.patch': 'old' });
  await box.call('run', box.workflow({ tasks: [{ id: 'heal', fix: { run: 'echo > junit.xml; false' } }] }));
  await report(box);
  expect(box.has('../out/heal.patch')).toBe(false);
});
