import { relative } from 'node:path';
import { Sandbox } from '../../../../tools/testing/sandbox';
import { importedBy } from './script-imports';

test("a script's relative imports are followed, in a circle too", () => {
  const box = new Sandbox({
    'tools/mod.mjs': "import fs from 'node:fs';\nimport { rules } from './lib/rules.js';",
    'tools/lib/rules.ts': "const table = require('../table'); await import('../mod.mjs'); import './gone';",
    'tools/table.json': '{}',
    'tools/fix.py': 'import os\nfrom rules.names import table\n',
    'tools/rules/names.py': '',
    'tools/unused.js': '',
  });
  const found = importedBy(['tools/mod.mjs', 'tools/fix.py', 'no.js'].map((file) => box.path(file)));
  expect(found.map((file) => relative(box.path('tools'), file)).sort()).toEqual([
    'fix.py',
    'lib/rules.ts',
    'mod.mjs',
    'rules/names.py',
    'table.json',
  ]);
});

test.each([
  ['a.ts', "import { View } from './view';", 'view.tsx'],
  ['a.ts', "export * from './view.js';", 'view.tsx'],
  ['a.mjs', "import x from './lib.mjs';", 'lib.mts'],
  ['a.js', "require('./lib')", 'lib/index.cjs'],
  ['a.js', "require('.')", 'index.js'],
  ['a.mjs', 'await import(`./lib.js`)', 'lib.js'],
  ['a.mjs', "new URL('./table.csv', import.meta.url)", 'table.csv'],
  ['a.py', 'import os, b', 'b.py'],
  ['a.py', '\ufeffimport os as system, \\\r\n  b as c', 'b.py'],
  ['a.py', 'from pkg import helper', 'pkg/helper.py'],
  ['a.py', 'from pkg import (\n  one,  # (first)\n  helper,\n)', 'pkg/helper.py'],
  ['a.py', 'import pkg.deep.helper', 'pkg/__init__.py'],
  ['a.py', 'from . import rules', 'rules.py'],
  ['in/a.py', 'from ..rules import *', 'rules.py'],
  ['a.py', 'if True: import b', 'b.py'],
])('%s with %j imports %s', (script, text, imported) => {
  const box = new Sandbox({ [script]: text, [imported]: '' });
  expect(importedBy([box.path(script)])).toContain(box.path(imported));
});
