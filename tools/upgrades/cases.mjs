// Real major upgrades. Each breaks files in two ways, and gives for each file the text that is right afterwards.

const TSC = 'tsc -p {projectRoot} --pretty false';

export const cases = {
  zod: {
    from: { zod: '3.25.76', typescript: '5.9.3' },
    to: 'zod@4.1.12',
    target: ['typecheck', TSC],
    extension: 'ts',
    ways: [
      (name, pick, isNew) => `import { z } from 'zod';

export const ${name} = z.object({
  id: z.string(),
  ${pick('labels', 'counts', 'flags')}: z.record(${isNew ? 'z.string(), ' : ''}${pick('z.string()', 'z.number().int()', 'z.array(z.boolean())')})${pick('', '.optional()')},
});
`,
      (name, pick, isNew) => {
        const problems = `${pick('result', 'parsed')}.error.${isNew ? 'issues' : 'errors'}`;
        return `import { z } from 'zod';

export function ${name}(input: unknown) {
  const ${pick('result', 'parsed')} = z.${pick('string', 'number')}().safeParse(input);
  if (${pick('result', 'parsed')}.success) return undefined;
  return ${pick(`${problems}.length`, `${problems}[0]`, `JSON.stringify(${problems})`)};
}
`;
      },
    ],
  },

  jest: {
    from: { jest: '29.7.0' },
    to: 'jest@30.2.0',
    target: ['test', 'jest --rootDir={projectRoot} --config={} --runInBand'],
    extension: 'test.js',
    ways: [
      (name, pick, isNew) => `test('${name} tells its listener', () => {
  const ${pick('listener', 'spy')} = jest.fn();
  ${pick('listener', 'spy')}(${pick("'a'", '1, 2', '{ id: 3 }')});
  expect(${pick('listener', 'spy')}).${isNew ? 'toHaveBeenCalledWith' : 'toBeCalledWith'}(${pick("'a'", '1, 2', '{ id: 3 }')});
});
`,
      (name, pick, isNew) => `test('${name} refuses', () => {
  expect(() => JSON.parse(${pick("'{'", "'['")})).${isNew ? 'toThrow' : 'toThrowError'}(${pick('', 'SyntaxError', '/JSON/')});
});
`,
    ],
  },

  react: {
    from: { '@types/react': '18.3.12', typescript: '5.9.3' },
    to: '@types/react@19.2.2',
    target: ['typecheck', TSC],
    extension: 'tsx',
    ways: [
      (name, pick, isNew) => `import { useRef } from 'react';

export function ${name}() {
  const ${pick('timer', 'last')} = useRef<${pick('number', 'string[]', 'Date')}>(${isNew ? 'undefined' : ''});
  return ${pick('timer', 'last')}.current;
}
`,
      (name, pick, isNew) => {
        const element = `${isNew ? 'React.' : ''}JSX.Element`;
        return `import * as React from 'react';

${pick(`export function ${name}(): ${element} {\n  return <p />;\n}`, `export const ${name} = (icon: ${element}) => <b>{icon}</b>;`, `export interface ${name} {\n  rows: ${element}[];\n}`)}
`;
      },
    ],
  },
};

const PROJECTS = ['cart', 'stock', 'till', 'web'];
const FILES_IN_EACH = 6;

/** The files of a workspace before an upgrade, and by path the right text after it. */
export function workspaceFor({ from, target: [target, command], extension, ways }) {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    jsx: 'preserve',
    module: 'nodenext',
    types: [],
    lib: ['es2020'],
  };
  const files = {};
  const answers = {};
  for (const [number, project] of PROJECTS.entries()) {
    files[`${project}/project.json`] = JSON.stringify({
      name: project,
      targets: { [target]: { command, cache: true } },
    });
    if (from.typescript) files[`${project}/tsconfig.json`] = JSON.stringify({ compilerOptions });
    for (let index = 0; index < FILES_IN_EACH; index++) {
      const pick = (...choices) => choices[(number + (index >> 1)) % choices.length];
      const path = `${project}/part${index}.${extension}`;
      [files[path], answers[path]] = [false, true].map((isNew) =>
        ways[index % 2](`${project}${index}`, pick, isNew),
      );
    }
  }
  return { files, answers };
}
