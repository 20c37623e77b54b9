import { Sandbox } from '../../../../tools/testing/sandbox';
import { dotenvOf } from './dotenv';

const TASK = { folder: 'api', target: 'test', configuration: 'ci' };

test("the most specific file wins, and a project's wins over the root's that Nx has loaded", () => {
  const { root } = new Sandbox({
    '.env': 'A=root\nB=root\nC=root\nD=root\n',
    'api/.env': '\ufeffA=project\r\nB=project\r\n\r\nexport C="pro ject"\r\nURL=http://${HOST}/x\r\n',
    'api/.env.test': 'A=target\nB=target\n',
    'api/.env.test.ci': "A='configuration'\n",
    'api/.env.build': 'A=other\n',
  });
  const env = { A: 'root', B: 'root', C: 'root', D: 'root', HOST: 'here' };
  expect(dotenvOf(root, TASK, env)).toEqual({
    A: 'configuration',
    B: 'target',
    C: 'pro ject',
    D: 'root',
    URL: 'http://here/x',
  });
});

test("a variable that is set wins, and Nx's switch turns the files off", () => {
  const { root } = new Sandbox({ 'api/.env': 'A=file\nB=file\n' });
  expect(dotenvOf(root, TASK, { A: 'shell' })).toEqual({ B: 'file' });
  expect(dotenvOf(root, TASK, { NX_LOAD_DOT_ENV_FILES: 'false' })).toEqual({});
});
