import { createTreeWithEmptyWorkspace } from '@nx/devkit/testing';
import migrate from './use-openai-responses';

test("only an agent of OpenAI's own API changes its type, and the rest of the file stays", () => {
  const config = (type) => `\ufeff{ // ours\r\n "agents": {
  "a": { "type": "${type}", "baseUrl": "https://api.openai.com/v1" },
  "b": { "type": "openai-compatible", "baseUrl": "http://127.0.0.1:8080/v1" }, } }`;
  const tree = createTreeWithEmptyWorkspace();
  migrate(tree);
  expect(tree.exists('.knack/config.json')).toBe(false);
  tree.write('.knack/config.json', config('openai-compatible'));
  migrate(tree);
  expect(tree.read('.knack/config.json', 'utf8')).toBe(config('openai'));
});
