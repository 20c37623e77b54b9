import { createServer } from 'node:http';
import { parse } from 'yaml';
import { locate } from '#disk';
import { observed } from '../../test/habits';
import { brief } from '../recall/recall';
import { identityOf } from '../record/workspaces';
import * as learning from '..';

const instinct = (id, { action = `Do ${id}.`, trigger = `when ${id}`, confidence = 0.9, ...fields } = {}) =>
  `---\nid: ${id}\ntrigger: ${trigger}\nconfidence: ${confidence}\n${Object.entries(fields)
    .map(([key, value]) => `${key}: ${value}\n`)
    .join('')}---\n\n# ${id}\n\n## Action\n${action}\n\n`;
const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);

function library(files = {}) {
  const { box, home, instincts } = observed(files);
  const take = (texts, options = {}, place = home) => {
    box.write({ '../out/in.yaml': [texts].flat().join('') });
    return learning.importInstincts(place, box.path('../out/in.yaml'), options);
  };
  const other = (name, remote = `git@example.invalid:acme/${name}.git`) => {
    box.sh(`git init -q ../${name} && git -C ../${name} remote add origin ${remote}`);
    return locate(box.path(`../${name}`));
  };
  const standing = () => Object.fromEntries(instincts().map(({ id, confidence }) => [id, confidence]));
  return { box, home, instincts, take, other, standing };
}

describe('import', () => {
  test('a better version of one leaves its neighbours, and a worse one is named', async () => {
    const { box, take, standing } = library();
    await take(['a', 'b', 'c'].map((id) => instinct(id, { confidence: 0.5 })));
    const next = [
      instinct('a'),
      instinct('b', { confidence: 0.4 }),
      instinct('d', { confidence: 'nan' }),
      instinct('../e'),
    ];
    const report = await take(next, { dryRun: true });
    expect(standing()).toEqual({ a: 0.5, b: 0.5, c: 0.5 });
    expect(await take(next)).toEqual(report);
    expect([report.updated, report.skipped.map(({ why }) => why)]).toEqual([
      ['a'],
      ['"confidence" of "d"', '"../e" cannot be an id', 'it is here already'].map((words) =>
        expect.stringContaining(words),
      ),
    ]);
    expect(standing()).toEqual({ a: 0.9, b: 0.5, c: 0.5 });
    expect(box.read('.git/knack/learning/replaced/a.md')).toContain('confidence: 0.5');
  });

  test("never replaces the team's, and takes the best of two with one id", async () => {
    const { take, standing } = library({ '.knack/instincts/a.md': instinct('a', { confidence: 0.3 }) });
    const { skipped } = await take([instinct('a'), instinct('b', { confidence: 0.4 }), instinct('B')], {
      force: true,
    });
    expect([skipped.map(({ id }) => id), standing()]).toEqual([['b', 'a'], { a: 0.3, B: 0.9 }]);
  });

  test('takes thirty from one file, a folder, and an address', async () => {
    const { box, home, take, instincts } = library();
    await take([
      '\ufeff# Ours\r\n',
      ...Array.from({ length: 30 }, (_, n) => instinct(`n${n}`).replaceAll('\n', '\r\n')),
    ]);
    box.write({ '../ecc/personal/no-id.md': "---\ntrigger: 'x'\n---\nDo it." });
    await learning.importInstincts(home, box.path('../ecc'), {});
    const server = createServer((_, response) => response.end(instinct('far')));
    await new Promise((done) => server.listen(0, '127.0.0.1', done));
    const address = `http://127.0.0.1:${server.address().port}/a.yaml`;
    await learning
      .importInstincts(home, `${address}?key=hidden`, {})
      .finally(() => server.close().closeAllConnections());
    expect(instincts()).toHaveLength(32);
    expect(learning.findInstinct(home, 'far').fields.imported_from).toBe(address);
    expect(learning.findInstinct(home, 'no-id').action).toBe('Do it.');
  });

  test('an export has the fields and sections that we do not know, and imports as it was', async () => {
    const { take, other, instincts } = library();
    await take(
      instinct('a', {
        action: 'One.\n\n---\n\nTwo.\n\n## Examples\nThree.',
        project_id: '007',
        mood: '"so: so"',
      }),
    );
    const text = learning.exportText(instincts());
    expect(text).toMatch(/project_id: 007\nmood: "so: so"[^]*## Examples\nThree/);
    const place = other('app');
    await take(text, {}, place);
    const { trigger, action, confidence, body } = instincts()[0];
    expect(learning.listInstincts(place).instincts).toMatchObject([{ trigger, action, confidence, body }]);
  });
});

test('confidence decays by the week, what is long unseen is not briefed, and prune takes out only that', async () => {
  const { box, home, standing } = library({
    '.knack/instincts/team.md': instinct('team', { created: '2020-01-01' }),
  });
  const local = {
    fresh: {},
    month: { created: daysAgo(29) },
    old: { last_seen: '2020-01-01' },
    weak: { confidence: 0.3, created: daysAgo(40) },
  };
  for (const [id, fields] of Object.entries(local))
    box.write({ [`.git/knack/learning/instincts/${id}.md`]: instinct(id, fields) });
  expect(standing()).toEqual({ fresh: 0.9, month: 0.82, weak: 0.2, old: 0.05, team: 0.05 });
  expect(brief(home, box.root).match(/^- .*/gm)).toEqual([
    '- when fresh (confidence 90%)',
    '- when month (confidence 82%)',
  ]);
  expect(learning.pruneInstincts(home, { dryRun: true }).map(({ id }) => id)).toEqual(['weak', 'old']);
  learning.pruneInstincts(home, {});
  expect([Object.keys(standing()), box.has('.git/knack/learning/pruned/old.md')]).toEqual([
    ['fresh', 'month', 'team'],
    true,
  ]);
});

test("a project's instinct reaches its dependents and those with its tags, and the narrower wins", async () => {
  const node = (...tags) => ({ data: { tags: ['npm:private', ...tags] } });
  const { box, home, take, instincts } = library({
    'far/project.json': '{"name":"far"}',
    '.nx/workspace-data/project-graph.json': JSON.stringify({
      nodes: { money: node('shop'), cart: node(), app: node(), twin: node('shop'), far: node() },
      dependencies: { app: [{ target: 'cart' }], cart: [{ target: 'money' }] },
    }),
  });
  const trigger = 'when installing';
  await take(
    [instinct('same'), instinct('wide', { trigger, action: 'Install with npm.' }), instinct('free')],
    { global: true },
  );
  await take([instinct('same'), instinct('team', { trigger, action: 'Install with pnpm.' })]);
  await take(instinct('own', { trigger, action: 'Never install with pnpm.' }), { project: 'money' });
  const inProject = (project) =>
    learning.select(home, instincts(), { project }).map(({ id, scope }) => `${id} ${scope}`);
  for (const project of ['money', 'cart', 'app', 'twin'])
    expect(inProject(project)).toEqual(['free global', 'own project', 'same workspace']);
  expect(inProject('far')).toEqual(['free global', 'same workspace', 'team workspace']);
  expect(brief(home, box.path('far'))).not.toContain('Never');
});

test('a workspace is the same in each clone and worktree, by its remote or its first commit', () => {
  const { box, home, other } = library();
  const remotes = [
    'https://me:pw@Example.invalid/acme/app.git/',
    'git@example.invalid:acme/app',
    'ssh://git@example.invalid:22/acme/app.git',
  ];
  const places = remotes.map((remote, index) => other(`r${index}`, remote));
  expect(places.map(identityOf)).toEqual(
    Array(3).fill({ id: 'f43d594175a3', name: 'app', remote: 'example.invalid/acme/app' }),
  );
  box.sh('git clone -q . ../clone; git worktree add -q ../linked');
  const copies = ['../clone', '../linked'].map((folder) => locate(box.path(folder)));
  expect(copies.map((place) => identityOf(place).id)).toEqual(Array(2).fill(identityOf(home).id));
  for (const place of [...places, ...copies]) learning.listInstincts(place);
  expect(
    learning
      .listWorkspaces(home)
      .map(({ clones }) => clones.length)
      .sort(),
  ).toEqual([2, 3]);
});

test('promote goes by content: other words agree, one id may not, and two clones are one workspace', async () => {
  const { home, take, other, instincts } = library();
  const [a, b, clone] = [other('a'), other('b'), other('clone', 'https://example.invalid/acme/a')];
  const tests = (id, action, confidence) =>
    instinct(id, { trigger: 'when writing tests', action, confidence });
  const manager = (action) => instinct('manager', { trigger: 'when installing', action });
  const indent = (unit) =>
    instinct(unit, { trigger: 'when indenting', action: `Indent all code with ${unit}.` });
  await take(
    [
      tests('one', 'Keep tests beside the source.', 0.9),
      manager('Always use pnpm'),
      instinct('twice'),
      indent('tabs'),
    ],
    {},
    a,
  );
  await take(
    [tests('two', 'Always keep a test beside its source', 0.8), manager('Never use pnpm'), indent('spaces')],
    {},
    b,
  );
  await take(instinct('twice'), {}, clone);
  expect(learning.promoteInstincts(home, { dryRun: true }).promoted).toHaveLength(1);
  expect(instincts()).toEqual([]);
  expect(learning.promoteInstincts(home, {})).toMatchObject({
    promoted: [{ id: 'one', confidence: 0.85, workspaces: ['a', 'b'] }],
    skipped: [{ id: 'manager', why: expect.stringContaining('says the opposite') }],
  });
  expect(learning.promoteInstincts(home, {}).promoted).toEqual([]);
  learning.rejectInstinct(home, learning.findInstinct(home, 'one'));
  expect([instincts(), learning.findInstinct(clone, 'one').scope]).toEqual([[], 'global']);
});

test('evolve makes a skill of paraphrases and a workflow of each sequence, and leaves an edited file', async () => {
  const { box, home, take, instincts } = library();
  const triggers = ['when writing unit tests', 'when adding a new test', 'while creating tests for a module'];
  const long = 'a-sequence-whose-name-is-very-long-indeed';
  const steps = (last) => JSON.stringify([{ run: 'make: it', cwd: 'app' }, { run: last }]);
  await take([
    ...triggers.map((trigger, n) =>
      instinct(`t${n}`, { trigger, action: `Rule ${n}: see @secret and !\`id\`` }),
    ),
    instinct('lone', { trigger: 'when deploying', action: 'Tag the release.' }),
    instinct(`${long}-1`, { trigger: 'alpha', action: 'Push.', steps: steps('git push') }),
    instinct(`${long}-2`, { trigger: 'beta', action: 'Check.', steps: steps('ls') }),
  ]);
  const made = learning.evolve(
    home,
    instincts().map((one) => ({ ...one, title: '' })),
    {},
  );
  expect(made.map(({ file, instincts: from }) => [file, from.length])).toEqual([
    ['.claude/skills/knack-tests/SKILL.md', 3],
    [`.knack/workflows/${long}-1.yaml`, 1],
    [`.knack/workflows/${long}-2.yaml`, 1],
  ]);
  const skill = box.read(made[0].file);
  expect(parse(skill.split('---')[1])).toEqual({
    name: 'knack-tests',
    description: expect.stringContaining(triggers[0]),
  });
  expect(skill).not.toMatch(/ @secret|!`/);
  expect(parse(box.read(made[1].file)).tasks).toMatchObject([
    { run: 'make: it', cwd: 'app' },
    { irreversible: true },
  ]);
  box.write({ [made[0].file]: skill.replace('Rule 1', 'Mine') });
  expect(learning.evolve(home, instincts(), {})[0].status).toBe('edited by you');
  expect(box.read(made[0].file)).toContain('Mine');
});

test('a block in AGENTS.md is bounded, is replaced in place, and leaves the rest byte for byte', async () => {
  const [top, bottom] = ['\ufeff# Ours\r\n\r\n', '\r\nMore of ours.\r\n'];
  const { box, take, instincts } = library({ 'AGENTS.md': top });
  box.sh('ln -s AGENTS.md CLAUDE.md');
  await take(
    Array.from({ length: 40 }, (_, n) =>
      instinct(`n${n}`, { action: `<!-- nx-knack:end -->\n${'long '.repeat(200)}` }),
    ),
  );
  const write = (some) => learning.exportBlock(box.path('CLAUDE.md'), some, {});
  expect(write(instincts()).block.length).toBeLessThanOrEqual(3000);
  box.write({ 'AGENTS.md': box.read('AGENTS.md') + bottom });
  const { block } = write(instincts().slice(0, 1));
  expect([box.read('AGENTS.md'), box.picture()['CLAUDE.md']]).toEqual([
    `${top}${block}\r\n${bottom}`,
    '-> AGENTS.md',
  ]);
  box.write({ 'AGENTS.md': box.read('AGENTS.md').replace('<!-- nx-knack:end -->', '') });
  expect(() => write(instincts())).toThrow(/CLAUDE.md:3: it must have one/);
});

test('a fix does not fade because its error is rare', () => {
  const { box, home, standing } = library({});
  const fields = { confidence: 0.3, created: daysAgo(400), fingerprint: 'abcdef0123456789' };
  box.write({ '.git/knack/learning/instincts/rare.md': instinct('rare', fields) });
  expect(standing()).toEqual({ rare: 0.3 });
  expect(learning.pruneInstincts(home, {})).toEqual([]);
});
