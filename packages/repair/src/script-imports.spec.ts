import { relative } from 'node:path';
import { Sandbox } from '../../../tools/testing/sandbox';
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
