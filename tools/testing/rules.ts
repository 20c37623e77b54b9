// Learns and applies rules on marked code.
import { applyRules, learnRules, parseRule, renderRule } from '#rules';

/** Each § is an error, whose message is the next of `messages`, or else the last. */
export function withSites(marked, messages = []) {
  const sites = [...marked.matchAll(/§/g)].map(({ index }, at) => {
    const lines = marked
      .slice(0, index)
      .replace(/[§\ufeff]/g, '')
      .split('\n');
    const [code, message] = (messages[at] ?? messages.at(-1) ?? 'rule Wrong').split(/ (.*)/);
    return { line: lines.length, column: lines.at(-1).length + 1, code, message };
  });
  return { text: marked.replaceAll('§', ''), sites };
}

/** Each example is a file before and after, and its messages. The rules go through their stored form. */
export function learn(examples, path = 'one/a.ts', options = {}) {
  const files = examples.map(([before, after, ...messages]) => {
    const { text, sites } = withSites(before, messages);
    return { path, before: text, after, sites };
  });
  return learnRules(files, options).map((rule) => ({
    ...parseRule(renderRule(rule)),
    isStated: rule.isStated,
  }));
}

export function tryRules(rules, marked, messages = [], path = 'two/b.ts', options = {}) {
  return applyRules({ path, ...withSites(marked, messages) }, rules, options);
}

export function apply(...request) {
  return tryRules(...request).text;
}
