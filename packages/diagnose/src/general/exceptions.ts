import { errorCode, isExcerpt, isFrame, ownPlace, placeIn } from '../output/places';
import type { Parser } from '../output/reader';

/** An exception in any language: its class, its message, and perhaps a stack. */
export const exceptions: Parser = [
  {
    pattern:
      /^(Exception in thread "[^"]*" |Uncaught |Unhandled exception\. |Caused by: |\*\* \()?((?:[\w$]+(?:\.|::))*(?:[A-Z]\w*)?(?:Error|Exception)(?: \[\w+\])?(?:: |\) |$).*)/,
    read([, lead = '', first = ''], reader) {
      const ahead = reader.peek((text) => !/^\S*(?:Error|Exception)\b|^\d+\) /.test(text), 14);
      const stackAt = ahead.findIndex(isFrame);
      if (stackAt < 0 && /^Error(?:$|: )/.test(first)) return false;
      // Without a stack to end it, only indentation tells how far the message goes.
      const words = stackAt < 0 ? reader.takeIndented(6) : reader.take(() => true, stackAt);
      const stack = reader.take(isFrame, 200);
      const excerptAt = words.findIndex(isExcerpt);
      const message = [
        lead.startsWith('*') ? `(${first}` : first,
        ...words.slice(0, excerptAt < 0 ? 8 : excerptAt),
      ].join('\n');
      return reader.report({
        weight: /^(?:Exception in thread "main"|Un|\*)/.test(lead) ? 'error' : 'logged',
        ...(ownPlace(stack) ?? ownPlace(words) ?? placeIn(first)),
        code: errorCode(first),
        message,
      });
    },
  },
];
