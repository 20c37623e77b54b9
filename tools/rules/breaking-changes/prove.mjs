import { join } from 'node:path';
import { compile } from './compiler.mjs';
import { countSites } from './family.mjs';
import { writeProject } from './project.mjs';

/** Prints and returns whether the project is green before the change, red after it, and green with the key. */
export function proveFamily(family, home, { typescript }) {
  function compileStage(stage) {
    const root = join(home, stage);
    writeProject(family, root, stage);
    return compile(typescript, root);
  }
  const base = compileStage('base');
  const broken = compileStage('broken');
  const key = compileStage('key');

  const isProved = base.errors.length === 0 && broken.errors.length > 0 && key.errors.length === 0;
  const verdict = isProved ? 'proved' : 'FAULTY';
  const size = `${countSites(family)} sites in ${family.consumers.length} files, ${broken.errors.length} errors`;
  process.stdout.write(`${family.name.padEnd(26)} ${verdict}: ${size}\n${base.output}${key.output}`);
  return isProved;
}
