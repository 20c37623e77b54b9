import { findChangedSafeguard } from './safeguards';

test.each([
  ['package.json', '{}', '{"allowScripts":{"a@2.0.0":true}}', 'allowScripts'],
  ['a/package.json', '{}', '\ufeff{"pnpm":{"onlyBuiltDependencies":["a"]}}', 'onlyBuiltDependencies'],
  ['package.json', '{}', '{"dependenciesMeta":{"a":{"built":true}}}', 'dependenciesMeta.a.built'],
  ['pnpm-workspace.yaml', '', 'minimumReleaseAgeExclude: [a]\r\n', 'minimumReleaseAgeExclude'],
  ['.yarnrc.yml', 'npmMinimalAgeGate: 1d\n', '', 'npmMinimalAgeGate'],
  ['.npmrc', 'min-release-age=7\n', 'min-release-age=7\nmin-release-age=0\n', 'min-release-age'],
  ['bunfig.toml', '', '[install]\nminimumReleaseAgeExcludes = [\n"a"]\n', 'minimumReleaseAgeExcludes'],
  ['package.json', '{"allowScripts":{}}', '{"allowScripts":{},"dependencies":{"before":"1"}}', undefined],
  ['.npmrc', 'ignore-scripts=true\n', 'ignore-scripts = true\r\nfund=false\r\n', undefined],
])('in %s, %j to %j changes the safeguard %s', (path, before, after, setting) => {
  expect(findChangedSafeguard(path, () => [before, after])).toBe(setting);
});
