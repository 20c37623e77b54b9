import { NX_JSON, Workspace } from './rig/workspace';

const VALUES = ['plum-Orchard-7741', 'violet-Harbour-5520', 'amber-Meadow-9034', 'key-of-claude'];
const FINISHED = JSON.stringify({ type: 'result', subtype: 'success', is_error: false, result: 'Done.' });
const CLAUDE = `cat >> $OUT/prompts; echo $ANTHROPIC_API_KEY >> $OUT/../agent-keys
cd "$(git rev-parse --show-toplevel)"; echo 'exports.rate = 1 + 1;' > app/rate.js; echo '${FINISHED}'`;
const TEST = `echo "$ANTHROPIC_API_KEY" >> $OUT/check-keys
echo "Error: refused $LOGIN $SESSION $OF_TESTS"; node -e 'process.exit(require("./app/rate.js").rate - 2)'`;

function withSecrets(plugins: string[]): Workspace {
  return new Workspace('bare', {
    'nx.json': { ...NX_JSON, plugins },
    '.gitignore': 'node_modules\n.nx\n.env*\n',
    '.knack/config.json': {
      agents: { claude: { type: 'claude', command: ['sh', '-c', CLAUDE] } },
      defaultAgent: 'claude',
    },
    'app/project.json': { name: 'app', targets: { test: { command: 'sh app/test.sh' } } },
    'app/agent-workflow.yaml': { tasks: [{ id: 'mend', fix: { nx: 'test' } }] },
    'app/test.sh': TEST,
    'app/rate.js': 'exports.rate = 3;',
    '.env': `LOGIN=${VALUES[0]}\nANTHROPIC_API_KEY=${VALUES[3]}\n`,
    'app/.env': `SESSION=${VALUES[1]}\n`,
    'app/.env.test': `OF_TESTS=${VALUES[2]}\n`,
  });
}

function expectNoLeak(workspace: Workspace, printed: string): void {
  workspace.knack('ci', 'run', '--to', workspace.out);
  workspace.write({ '../out/printed': printed });
  const search = `grep -rlE '${VALUES.join('|')}' $OUT .git/knack .knack || true`;
  expect(workspace.read('../out/prompts')).toContain('refused [REDACTED] [REDACTED] [REDACTED]');
  expect(workspace.sh(search)).toBe('');
  expect(workspace.read('../agent-keys')).toBe('key-of-claude\n');
  expect(workspace.read('app/rate.js')).toContain('1 + 1');
}

test.each([
  [[], 'false'],
  [['nx-knack'], 'true'],
])('a heal lets no secret out, with the plugins %j and NX_DAEMON=%s', (plugins, daemon) => {
  const workspace = withSecrets(plugins);
  Object.assign(workspace.env, { NX_DAEMON: daemon, ANTHROPIC_API_KEY: 'key-of-claude' });
  expectNoLeak(workspace, workspace.knack('heal', '--all').text);
});

test("a cached workflow in a copy gives the key in the root's .env to its agent alone", () => {
  const workspace = withSecrets(['nx-knack']);
  expectNoLeak(workspace, workspace.passes('run', 'app:agent-workflow'));
});
