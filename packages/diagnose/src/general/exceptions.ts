import { errorCode, fileNamedIn, isExcerpt, ownPlace, placeIn } from '../output/places';
import type { Parser } from '../output/reader';
import { takeThroughStack } from './stack';

/** An exception in any language: its class, its message, and perhaps a stack. */
export const exceptions: Parser = [
  {
    cues: ['Error', 'Excep'],
    pattern:
      /^(Exception in thread "[^"]*" |Uncaught |Unhandled exception\. |Caused by: |\[!\] |\*\* \()?((?:[\w$]+(?:\.|::))*(?:[A-Z]\w*)?(?:Error|Exception)(?: \[\w+\])?(?:: |\) |$).*)/,
    read([, lead = '', first = ''], reader) {
      const traced = takeThroughStack(reader);
      if (!traced && /^Error(?:$|: )/.test(first)) return false;
      // Without a stack to end it, only indentation tells how far the message goes.
      const { words, stack } = traced ?? { words: reader.takeIndented(6), stack: [] };
      const message = [
        lead.startsWith('*') ? `(${first}` : first,
        ...words.filter((text) => !isExcerpt(text)),
      ].join('\n');
      return reader.report({
        weight: /^(?:Exception in thread "main"|Un|\*)/.test(lead) ? 'error' : 'logged',
        ...(ownPlace(stack) ?? ownPlace(words) ?? placeIn(first) ?? fileNamedIn(first)),
        code: errorCode(first),
        message,
      });
    },
  },
];
