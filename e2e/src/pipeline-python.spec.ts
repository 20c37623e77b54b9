import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { isHit, resultsOf, statusesOf } from './rig/pipeline';
import { Workspace } from './rig/workspace';

const PINNED = ['ruff==0.17.8', 'mypy==2.5.0', 'pytest==9.2.0', 'pytest-cov==7.1.0'];
const ROOT = 'libs/tax';
const SOURCE = 'def vat(net: int) -> int:\n    return net // 5\n';

test('checks, caches, fixes and generates targets for a Python project', () => {
  const workspace = new Workspace('bare', {
    [`${ROOT}/project.json`]: { name: 'tax' },
    [`${ROOT}/pyproject.toml`]: '[tool.ruff]\n\n[tool.mypy]\nstrict = true\n\n[tool.pytest.ini_options]\n',
    [`${ROOT}/tax.py`]: SOURCE,
    [`${ROOT}/test_tax.py`]: 'from tax import vat\n\n\ndef test_vat() -> None:\n    assert vat(100) == 20\n',
  });
  const run = (...args: string[]) => workspace.nx('run', 'tax:pipeline', ...args);
  // pip keeps the machine's settings, which say where its packages come from.
  const pip = ['install', '--quiet', '--no-cache-dir', '--no-compile', '--disable-pip-version-check'];
  execFileSync('python3', ['-m', 'venv', workspace.path('.venv')]);
  execFileSync(workspace.path('.venv/bin/pip'), [...pip, ...PINNED]);
  workspace.write({ '.venv/.gitignore': '*\n' });

  expect(isHit(run())).toBe(false);
  expect(statusesOf(workspace, ROOT)).toEqual(['passed', 'passed', 'passed', 'passed']);
  expect(workspace.sh(`git status --porcelain --ignored ${ROOT}`)).toBe('');
  expect(isHit(run())).toBe(true);

  // The pass above must not stand for an environment that has lost a tool.
  workspace.sh('mv .venv/bin/ruff "$OUT"');
  const bare = workspace.run('nx', ['run', 'tax:pipeline'], {
    env: { PATH: pathWithout('ruff', workspace) },
  });
  expect(bare.status).toBe(1);
  expect(bare.text).toContain(
    'libs/tax is set up for ruff, but it is not installed. Install it (pip install ruff)',
  );
  workspace.sh('mv "$OUT/ruff" .venv/bin');

  workspace.write({ [`${ROOT}/tax.py`]: 'import os\ndef vat(net:int)->int:\n  return net / 4\n' });
  const { status, text } = run('--configuration=fix', '--continue');
  expect(status).toBe(1);
  expect(workspace.read(`${ROOT}/tax.py`)).toBe(SOURCE.replace('// 5', '/ 4'));
  expect(statusesOf(workspace, ROOT)).toEqual(['passed', 'passed', 'failed', 'failed']);
  expect(resultsOf(workspace, ROOT).stages[2]?.diagnosis?.diagnostics[0]).toMatchObject({
    file: 'tax.py',
    line: 2,
  });
  expect(text).toContain('assert 25.0 == 20');

  workspace.write({ [`${ROOT}/tax.py`]: SOURCE });
  workspace.passes('g', 'nx-knack:pipeline-targets', 'tax');
  workspace.passes('run-many', '-t', 'format,lint,typecheck,test-fast,test-all');
  expect(workspace.read(`coverage/${ROOT}/coverage.xml`)).toContain('tax.py');
  expect(workspace.sh(`git status --porcelain --ignored ${ROOT}`)).toBe(` M ${ROOT}/project.json\n`);
});

/** The machine may have the tool too. Node is linked into $OUT, as it may share a folder with it. */
function pathWithout(tool: string, workspace: Workspace): string {
  workspace.sh(
    `mkdir "$OUT/bin" && ln -s "${process.execPath}" "$(command -v git)" "$(command -v sh)" "$OUT/bin"`,
  );
  const lacking = (workspace.env.PATH ?? '').split(':').filter((folder) => !existsSync(`${folder}/${tool}`));
  return [`${workspace.out}/bin`, ...lacking].join(':');
}
