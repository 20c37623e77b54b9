import { KNACK, Sandbox } from '../../../../tools/testing/sandbox';

test.each(['--version', '--help', 'run --help'])('knack %s loads no command, and not the engine', (args) => {
  const box = new Sandbox({
    'list.cjs': `process.on('exit', () => require('fs').writeFileSync('loaded', Object.keys(require.cache).join('\\n')));`,
  });
  expect(box.run(process.execPath, ['-r', './list.cjs', KNACK, ...args.split(' ')]).status).toBe(0);
  expect(box.read('loaded')).toContain('cli/src/bundle.js');
  expect(box.read('loaded')).not.toMatch(/packages.(?!cli|config|diagnose|disk)|zod/);
});
