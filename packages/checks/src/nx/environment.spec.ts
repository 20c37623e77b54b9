import { Sandbox } from '../../../../tools/testing/sandbox';
import { isolationOf } from './environment';

const OURS = JSON.stringify({ plugins: ['nx-knack'] });
const NO_DAEMON = { NX_DAEMON: 'false' };

test.each([
  ['with no daemon', OURS, NO_DAEMON],
  ['with no plugin listed', '{}', NO_DAEMON],
  ['in CI', OURS, { CI: 'true' }],
  ['with options', '\ufeff{ // ours\r\n"plugins": [{ "plugin": "nx-knack", "options": {} }] }', NO_DAEMON],
])('a nested Nx loads our plugin in its own process %s', (_, nxJson, env) => {
  expect(isolationOf(new Sandbox({ 'nx.json': nxJson }).root, env)).toEqual({ NX_ISOLATE_PLUGINS: 'false' });
});

test.each([
  ['under the daemon', OURS, { NX_DAEMON: 'true' }],
  ['under the daemon in CI', OURS, { CI: 'true', NX_DAEMON: 'true' }],
  ['where the user has chosen', OURS, { ...NO_DAEMON, NX_ISOLATE_PLUGINS: 'true' }],
  ['beside another plugin', JSON.stringify({ plugins: ['nx-knack', { plugin: '@nx/vite' }] }), NO_DAEMON],
  ['where the plugins are inherited', JSON.stringify({ extends: 'preset.json' }), NO_DAEMON],
])('plugins stay isolated %s', (_, nxJson, env) => {
  expect(isolationOf(new Sandbox({ 'nx.json': nxJson }).root, env)).toEqual({});
});
