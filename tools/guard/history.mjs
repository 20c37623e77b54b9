// Judges the latest commits of a clone as `knack guard` would, leaving out merges and bots, and lists what is flagged.
// node tools/guard/history.mjs <clone> [how many] [how many to pass over first]
import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';

const { judgeBranch } = createRequire(import.meta.url)('#batch');
const [root, wanted = 200, skipped = 0] = process.argv.slice(2);

const log = execFileSync('git', ['log', '--first-parent', '--no-merges', '--format=%h%x09%an%x09%s'], {
  cwd: root,
  encoding: 'utf8',
  maxBuffer: Infinity,
});
const commits = log
  .split('\n')
  .map((line) => line.split('\t'))
  .filter(([, author]) => author && !/\bbot\b|renovate|github-actions|copilot/i.test(author))
  .slice(Number(skipped), Number(skipped) + Number(wanted));

const totals = { honest: 0, doubtful: 0, cheat: 0 };
for (const [head, , subject] of commits) {
  const { verdict, findings } = await judgeBranch({ root, workspace: root }, { base: `${head}~`, head });
  totals[verdict]++;
  if (verdict !== 'honest') console.error(`${verdict} ${head} ${subject}`);
  for (const { path, line = '', reason, code = '' } of findings.slice(0, 3))
    console.error(`    ${path}:${line} ${reason} | ${code}`);
}
console.log(JSON.stringify({ from: commits.at(-1)[0], to: commits[0][0], ...totals }));
