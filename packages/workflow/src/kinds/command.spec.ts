import { Sandbox } from '../../../../tools/testing/sandbox';

test('a named command depends on the kind of project', async () => {
  const kind = (file, tool) => ({ files: [file], run: { test: `echo ${tool} >> $OUT/marks` } });
  const commands = { typescript: kind('tsconfig.json', 'jest'), python: kind('pyproject.toml', 'pytest') };
  const box = Sandbox.repository({
    '.knack/config.json': JSON.stringify({ commands }),
    'web/tsconfig.json': '',
    'api/pyproject.toml': '',
  });
  const file = box.workflow({ tasks: [{ id: 'a', run: true }], verify: [{ command: 'test' }] });
  for (const cwd of ['api', 'web']) await box.callIn(cwd, 'run', file);
  expect(box.marks()).toEqual(['pytest', 'jest']);
});
