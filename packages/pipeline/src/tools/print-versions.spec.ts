import { REPOSITORY, Sandbox } from '../../../../tools/testing/sandbox';

const SCRIPT = `${REPOSITORY}/dist/packages/pipeline/src/tools/print-versions.js`;

test("changes with a Python tool on the PATH, and with any library of the project's environment", () => {
  const site = 'a/.venv/lib/python3.12/site-packages';
  const sandbox = new Sandbox({
    'a/.venv/pyvenv.cfg': '',
    [`${site}/attrs-1.0.dist-info/METADATA`]: '',
    'bin/mypy': '#!/bin/sh\necho mypy 1',
  });
  sandbox.sh('chmod +x bin/mypy');
  const env = { PATH: sandbox.path('bin') };
  const print = () => sandbox.run(process.execPath, [SCRIPT, 'a', 'mypy'], { env }).stdout;

  const seen = [print()];
  sandbox.write({ [`${site}/__pycache__/six.pyc`]: '' });
  expect(print()).toBe(seen[0]);
  sandbox.sh(`mv ${site}/attrs-1.0.dist-info ${site}/attrs-2.0.dist-info`);
  seen.push(print());
  sandbox.write({ 'bin/mypy': '#!/bin/sh\necho mypy 2' });
  expect(new Set([...seen, print()]).size).toBe(3);
});
