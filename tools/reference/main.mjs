// Writes the generated pages of the manual. With --check it fails if they are out of date. Build first.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { repository } from '../scratch.mjs';
import { api } from './api.mjs';
import { reference } from './keys.mjs';

for (const [name, text] of Object.entries({ 'docs/reference.md': reference(), 'docs/api.md': api() })) {
  const filepath = join(repository, name);
  const page = await format(text, { ...(await resolveConfig(filepath)), filepath });
  if (!process.argv.includes('--check')) writeFileSync(filepath, page);
  else if (readFileSync(filepath, 'utf8') !== page) {
    console.error(`${name} is out of date. If the change breaks no user, run: node tools/reference/main.mjs`);
    process.exitCode = 1;
  }
}
