// The libraries that we import and that are no `dependencies`, as `dist/vendor/`. Their packages are mostly source
// maps, types and second builds, which users need not install.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { bundleEntries, manifest, packageOf, vendored, vendorFileOf } from './bundle.mjs';

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
/** It has no licence file, and comes from the same repository. */
const LICENSED_WITH = { '@ai-sdk/provider-utils': 'node_modules/ai' };

/** Call it after all that imports them is bundled. */
export async function bundleVendored() {
  const specifiers = [...vendored].sort();
  const libraries = new Set(specifiers.map(libraryOf));
  const inputs = await Promise.all(
    [...libraries].map((library) => {
      const entries = specifiers
        .filter((specifier) => libraryOf(specifier) === library)
        .map((source) => ({ source, file: vendorFileOf(source) }));
      return bundleEntries(`dist/vendor/${library}.bundle.js`, entries, {
        external: Object.keys(manifest.dependencies),
        // Names stay, since errors and stack traces show them.
        minifyWhitespace: true,
        minifySyntax: true,
        tsconfigRaw: {},
      });
    }),
  );
  writeNotices(inputs.flat());
}

/** The providers share most of their code with `ai`, and are loaded with it. */
function libraryOf(specifier) {
  const name = packageOf(specifier);
  if (!(name in manifest.devDependencies)) throw new Error(`"${name}" is imported, and not in package.json.`);
  return name.startsWith('@ai-sdk/') ? 'ai' : name;
}

function writeNotices(inputs) {
  const folders = new Set(inputs.flatMap((input) => PACKAGE_FOLDER.exec(input)?.[0] ?? []));
  const notices = [...new Set([...folders].map(readNotice))].sort();
  const lead = 'The files in this folder hold code of these packages, each under its own licence.';
  writeFileSync('dist/vendor/NOTICES.txt', `${[lead, ...notices].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`);
}

function readNotice(folder) {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const licensed = LICENSED_WITH[name] ?? folder;
  const texts = readdirSync(licensed)
    .filter((file) => /^(licen[cs]e|notice|copying)/i.test(file))
    .map((file) => readFileSync(`${licensed}/${file}`, 'utf8').trim());
  if (texts.length === 0) throw new Error(`${name} has no licence file to ship. Make it a dependency.`);
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}
