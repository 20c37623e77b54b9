// Real package managers, each in a repository that knows only two registries on loopback.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scripted } from '../../../tools/testing/agents';
import { REPOSITORY, Sandbox } from '../../../tools/testing/sandbox';

/** As npm names them. `MANAGERS` takes others. */
export const MANAGERS = (process.env.MANAGERS ?? 'npm pnpm yarn@1 @yarnpkg/cli-dist@4 bun@1').split(' ');

const TOKEN = 'let-me-in';
const DAY_MINUTES = 1440;

const kit = (version, name, isYoung = false) => ({
  name: 'kit',
  version,
  isYoung,
  files: {
    'index.js': `exports.${name} = () => 1;`,
    'index.d.ts':
      name === 'open'
        ? '/** @deprecated Connect first. */\nexport declare function open(): number;\n'
        : 'export declare function connect(host: string): Promise<void>;\n',
    'CHANGELOG.md': '# Changes\n\n## 2.0.0\n\n- `open` is gone.\n- The logo is blue.\n',
  },
});
const BUILD = `const fs = require('fs'), out = process.env.OUT;
fs.appendFileSync(out + '/built', 'yes\\n');
if (fs.existsSync(out + '/hold')) setTimeout(() => {}, 60000);`;
const versionsOf = (name, more = {}) => ['1.0.0', '2.0.0'].map((version) => ({ name, version, ...more }));

const PUBLIC = [
  kit('1.0.0', 'open'),
  kit('1.2.0', 'open'),
  kit('2.0.0', 'connect'),
  kit('2.1.0', 'connect', true),
  ...versionsOf('@kit/parts'),
  ...versionsOf('kit-of-a-stranger'),
  { name: 'timer', version: '1.0.0', dependencies: { kit: '1.2.0' } },
  { name: 'clock', version: '1.0.0', dependencies: { '@kit/parts': '*' } },
  ...versionsOf('native', { scripts: { postinstall: 'node build.js' }, files: { 'build.js': BUILD } }),
];

export function kindOf(source) {
  if (source.startsWith('@yarnpkg')) return 'yarn';
  return source.startsWith('yarn') ? 'yarn-classic' : source.replace(/@.*/, '');
}

/** Gives the folder of its program. A bare name is the one that this repository has. */
export function installManager(source) {
  if (!source.includes('@')) return join(REPOSITORY, 'node_modules/.bin');
  const cwd = join(process.env.E2E_TEMPLATES, `manager-${source.replace(/\W/g, '')}`);
  mkdirSync(cwd, { recursive: true });
  writeFileSync(join(cwd, 'package.json'), '{ "allowScripts": { "bun": true, "pnpm": true } }');
  const env = { PATH: process.env.PATH, HOME: cwd, ...JSON.parse(process.env.E2E_NPM_ENV) };
  execFileSync('npm', ['install', '--no-audit', '--no-fund', source], { cwd, env, stdio: 'pipe' });
  return join(cwd, 'node_modules/.bin');
}

async function startRegistry(box, name, contents) {
  box.write({ [`../out/${name}`]: contents });
  box.start([join(box.out, name)], [process.execPath, join(REPOSITORY, 'tools/testing/registry.mjs')]);
  return box.marked(`${name}.url`);
}

/** Each has a minimum release age of a day if it knows of one, and takes `@corp` from a registry with a login. */
function writeSettings(kind, { open, closed, scripts, catalog }) {
  const npmrc = `registry=${open}\n@corp:registry=${closed}\n${closed.slice('http:'.length)}:_authToken=${TOKEN}\n`;
  const runs = scripts === 'run';
  const settings = {
    npm: {
      '.npmrc': `${npmrc}before=${new Date(Date.now() - DAY_MINUTES * 60_000).toISOString()}\nignore-scripts=${!runs}\n`,
    },
    pnpm: {
      '.npmrc': npmrc,
      'pnpm-workspace.yaml': {
        packages: ['libs/*'],
        minimumReleaseAge: DAY_MINUTES,
        strictDepBuilds: false,
        allowBuilds: runs ? { native: true } : {},
        catalog,
      },
    },
    'yarn-classic': { '.npmrc': npmrc, '.yarnrc': `registry "${open}"\nignore-scripts ${!runs}\n` },
    yarn: {
      '.yarnrc.yml': {
        nodeLinker: 'node-modules',
        npmRegistryServer: open,
        npmScopes: { corp: { npmRegistryServer: closed, npmAuthToken: TOKEN } },
        unsafeHttpWhitelist: ['127.0.0.1'],
        npmMinimalAgeGate: DAY_MINUTES,
        enableScripts: runs,
        catalog,
      },
    },
    bun: { '.npmrc': npmrc, 'bunfig.toml': `[install]\nminimumReleaseAge = ${DAY_MINUTES * 60}\n` },
  };
  return settings[kind];
}

/** A committed workspace with its packages installed. `members` has the dependencies of each folder in `libs`. */
export async function createWorkspace(source, bin, options) {
  const { dependencies = {}, members = {}, files = {}, agent = 'true', scripts, catalog = {} } = options;
  const kind = kindOf(source);
  const program = kind.replace('-classic', '');
  const box = Sandbox.repository({
    '.gitignore': 'node_modules\n.yarn\n',
    '.knack/config.json': { agents: scripted('a', agent), defaultAgent: 'a' },
    ...files,
  });
  Object.assign(box.env, {
    PATH: `${bin}:${box.env.PATH}`,
    YARN_ENABLE_TELEMETRY: '0',
    // Yarn 1 gives root a cache outside its home.
    YARN_CACHE_FOLDER: join(box.top, 'yarn-cache'),
    DO_NOT_TRACK: '1',
    npm_config_audit: 'false',
    npm_config_update_notifier: 'false',
  });
  const [open, closed] = await Promise.all([
    startRegistry(box, 'public', { releases: PUBLIC }),
    startRegistry(box, 'private', { releases: versionsOf('@corp/vault'), token: TOKEN }),
  ]);
  const approvals = scripts === 'run' && { trustedDependencies: ['native'], allowScripts: { native: true } };
  box.write({
    ...writeSettings(kind, { open, closed, scripts, catalog }),
    'package.json': {
      name: 'top',
      private: true,
      workspaces: kind === 'pnpm' ? undefined : ['libs/*'],
      catalog: kind === 'bun' ? catalog : undefined,
      dependencies,
      ...approvals,
    },
  });
  for (const [name, own] of Object.entries(members))
    box.write({ [`libs/${name}/package.json`]: { name, version: '1.0.0', dependencies: own } });
  box.sh(`${program} install && git add -A && git commit -qm packages`);
  const versionOf = (name, folder = '.') =>
    box.sh(`cd ${folder} && node -p "require('${name}/package.json').version"`).trim();
  return { box, program, versionOf };
}
