// An npm registry on loopback. Usage: node registry.mjs <file>, where the file has { releases, token? } as JSON.
// It writes its address to <file>.url, and the path of each request to <file>.log.
import { createHash } from 'node:crypto';
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { create } from 'tar';

const [file] = process.argv.slice(2);
const { releases, token } = JSON.parse(readFileSync(file, 'utf8'));

const packed = releases.map(({ files = {}, isYoung, ...manifest }, index) => {
  const cwd = `${file}-${index}`;
  mkdirSync(join(cwd, 'package'), { recursive: true });
  for (const [path, text] of Object.entries({ ...files, 'package.json': JSON.stringify(manifest) }))
    writeFileSync(join(cwd, 'package', path), text);
  create({ cwd, file: `${cwd}.tgz`, gzip: true, sync: true }, ['package']);
  return {
    manifest,
    bytes: readFileSync(`${cwd}.tgz`),
    path: `/${manifest.name}/-/${manifest.name.split('/').at(-1)}-${manifest.version}.tgz`,
    time: new Date(Date.now() - (isYoung ? 60 : 400 * 86_400) * 1000).toISOString(),
  };
});

function describePackage(versions, host) {
  const byVersion = (read) =>
    Object.fromEntries(versions.map((found) => [found.manifest.version, read(found)]));
  const { manifest: latest, time: modified } = versions.at(-1);
  return {
    name: latest.name,
    'dist-tags': { latest: latest.version },
    modified,
    time: { modified, ...byVersion(({ time }) => time) },
    versions: byVersion(({ manifest, bytes, path }) => ({
      ...manifest,
      hasInstallScript: manifest.scripts && true,
      dist: {
        tarball: `http://${host}${path}`,
        integrity: `sha512-${createHash('sha512').update(bytes).digest('base64')}`,
      },
    })),
  };
}

const server = createServer(({ url, headers }, response) => {
  const path = decodeURIComponent(url);
  appendFileSync(`${file}.log`, `${path}\n`);
  const archive = packed.find((release) => release.path === path);
  const versions = packed.filter(({ manifest }) => `/${manifest.name}` === path);
  if (token && headers.authorization !== `Bearer ${token}`) response.writeHead(401).end('{}');
  else if (archive) response.end(archive.bytes);
  else if (versions.length === 0) response.writeHead(404).end('{}');
  else
    response
      .setHeader('content-type', 'application/json')
      .end(JSON.stringify(describePackage(versions, headers.host)));
});
server.listen(0, '127.0.0.1', () =>
  writeFileSync(`${file}.url`, `http://127.0.0.1:${server.address().port}/\n`),
);
