import { keyLines, ordinaryLines, password, privateKey, secretTemplates, tokens } from '../../test/secrets';
import { createScrubber } from './scrubber';

const { text, value } = createScrubber();

describe('text', () => {
  test.each(secretTemplates)('replaces only the secret of %j', (template) => {
    expect(text(template.replace('%s', password))).toBe(template.replace('%s', '[REDACTED]'));
  });

  test.each(ordinaryLines)('leaves %j alone', (line) => {
    expect(text(line)).toBe(line);
  });

  test('knows a token by its shape, also behind a colour or an escape', () => {
    for (const token of tokens)
      for (const before of ['got ', '\x1b[32m', '"a\\n'])
        expect(text(`${before}${token} back`)).toBe(`${before}[REDACTED] back`);
  });

  test('replaces a quoted value with spaces, and every cookie of a header', () => {
    expect(text('password="correct horse battery" ok')).toBe('password="[REDACTED]" ok');
    expect(text('Cookie: a=1; session=abc\nHost: x')).toBe('Cookie: [REDACTED]\nHost: x');
  });

  test.each([
    ['as it is', privateKey],
    ['with CRLF', privateKey.replaceAll('\n', '\r\n')],
    ['in JSON', JSON.stringify({ pem: privateKey })],
    ['behind a log prefix', privateKey.replace(/^/gm, 'api: ')],
    ['without its end', privateKey.split('\n').slice(0, -1).join('\n')],
  ])('removes a private key %s', (_, key) => {
    const scrubbed = text(`${key}\nthe build goes on`);
    for (const line of keyLines) expect(scrubbed).not.toContain(line);
    expect(scrubbed).toContain('the build goes on');
  });

  test('does not take a mention of the header for a key', () => {
    const log = `expected ${privateKey.split('\n')[0]} in the file\ncommit 1139f58c0ffee1139f58c0ffee`;
    expect(text(log)).toBe(log);
  });
});

describe('the environment', () => {
  const secret = `${password}/+ é`;
  const scrubber = createScrubber({
    DEPLOY_TOKEN: secret,
    HOME: '/home/ann',
    USE_AUTH: 'always',
    A_KEY: '1',
  });

  test('has its secrets scrubbed wherever and however they are written', () => {
    for (const form of [secret, encodeURIComponent(secret), Buffer.from(secret).toString('base64')])
      expect(scrubber.text(`a${form}z`)).toMatch(/^a\[REDACTED\]=*z$/);
  });

  test('keeps its other values', () => {
    expect(scrubber.text('/home/ann always 1')).toBe('/home/ann always 1');
  });
});

describe('value', () => {
  test('copies deeply, and scrubs strings, secret keys and secret flags', () => {
    const data = {
      log: [`got ${tokens[0]}`],
      db: { password },
      argv: ['--token', password],
      tokens: 7,
      a: null,
    };
    expect(value(data)).toEqual({
      log: ['got [REDACTED]'],
      db: { password: '[REDACTED]' },
      argv: ['--token', '[REDACTED]'],
      tokens: 7,
      a: null,
    });
    expect(data.db.password).toBe(password);
  });

  test('survives a cycle and a key named __proto__', () => {
    const data: Record<string, unknown> = JSON.parse('{"__proto__":{"a":1}}');
    data.self = data;
    expect(JSON.stringify(value(data))).toBe('{"__proto__":{"a":1},"self":"[Circular]"}');
  });
});
