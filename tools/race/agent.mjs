// A `command` agent that waits for someone to answer. It leaves `<call>.prompt` and `<call>.folder` in the given
// folder. Make the edits in the folder that is named there, and then write `<call>.answer`.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const [out] = process.argv.slice(2);
const call = readdirSync(out).filter((name) => name.endsWith('.prompt')).length + 1;
writeFileSync(join(out, `${call}.folder`), process.cwd());
writeFileSync(join(out, `${call}.prompt`), readFileSync(0));
const answer = join(out, `${call}.answer`);
while (!existsSync(answer)) await sleep(1000);
process.stdout.write(readFileSync(answer));
