// Broken sources for `runRepair`, each with its checker and with the mends that the agent knows.
import { listSources } from './run-task.mjs';

const SITES_IN_A_FILE = 5;

/** A property has been renamed, and `siteCount` places still use its old name. */
export function renamedProperty(siteCount) {
  const siteOf = (file, site) =>
    `export const a${site} = fx.errors[${file}];\n\nexport function f${site}(list: number[]) {\n  return list.map((one) => one * ${site});\n}\n`;
  const textOf = (file) => {
    const sites = Array.from({ length: SITES_IN_A_FILE }, (_, site) => siteOf(file, site));
    return `import { fault } from '../fault';\n\n${sites.join('\n')}`;
  };
  return {
    files: listSources(siteCount / SITES_IN_A_FILE, textOf),
    mends: [['errors[', 'issues[']],
    listErrors: `grep -rnbo --include='*.ts' 'errors\\[' src | sed -E "s/^([^:]*):([0-9]*):.*/\\1(\\2,22): error TS2339: Property 'errors' does not exist on type 'Fault'./"`,
  };
}

/** Each file has one error, with a code and a mend of its own. The codes are none of TypeScript's. */
export function unrelatedErrors(count) {
  const codeOf = (index) => 30_000 + index;
  return {
    files: listSources(count, (index) => `export const value = wrong${codeOf(index)}();\n`),
    mends: Array.from({ length: count }, (_, index) => [`wrong${codeOf(index)}`, `right${index}`]),
    listErrors: `grep -rnoE --include='*.ts' 'wrong[0-9]+' src | sed -E "s/^([^:]*):([0-9]*):wrong(.*)/\\1(\\2,22): error TS\\3: 'wrong\\3' must not be called here./"`,
  };
}
