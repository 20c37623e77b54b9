import { Workspace } from '../src/rig/workspace';
import { startServer } from './model-rig';

const MODELS = { 'SmolLM2-1.7B': 'SmolLM2-1.7B-Instruct', 'SmolLM2-360M': 'SmolLM2-360M-Instruct' };
const SETTINGS = { temperature: 0.3, maxOutputTokens: 160, retries: 0, price: { input: 0, output: 0 } };

// The tables are printed as they come out. What is asserted holds for any model.
test(
  'two real models and no agent are compared, and then with and without lessons',
  async () => {
    const servers = [];
    try {
      const agents = {};
      for (const [name, model] of Object.entries(MODELS)) {
        servers.push(await startServer('ollama', `HuggingFaceTB/${model}`));
        agents[name] = { ...servers.at(-1).settings, ...SETTINGS };
      }
      const workspace = new Workspace('bare', { '.knack/config.json': { agents } });
      for (const flags of [[], ['--instincts=both', '--agents=SmolLM2-1.7B']]) {
        const { child, closed, output } = workspace.start(['compare', '--repeats=2', ...flags], ['knack']);
        for (const stream of [child.stdout, child.stderr])
          stream.on('data', (text) => process.stderr.write(text));
        expect([await closed, output.text]).toEqual([0, expect.stringContaining('| SmolLM2-1.7B ')]);
        if (process.env.KEEP_IN) workspace.sh(`cp -r .git/knack/comparisons "${process.env.KEEP_IN}"`);
      }
      expect(workspace.status()).toEqual([]);
    } finally {
      for (const server of servers) await server.stop();
    }
  },
  3 * 3_600_000,
);
