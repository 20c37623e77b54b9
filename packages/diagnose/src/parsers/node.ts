import { errorCode, isFrame, ownPlace, readErrorBlock } from '../output/places';
import { failure, type Parser } from '../output/reader';

const TRAILER = /^Node\.js v\d+\.\d+\.\d+$/;

export const node: Parser = [
  {
    // An uncaught error: its place, the line of source, a caret, and then the error.
    pattern: /^(?:node:|file:|\/|[A-Za-z]:\\|\[eval\]|<anonymous)\S*:\d+$/,
    read({ input }, reader) {
      if (!/^\^+$/.test(reader.peek(() => true, 2).at(-1) ?? '')) return false;
      reader.take(() => true, 2);
      const words = reader.take(
        (text) => !TRAILER.test(text) && !isFrame(text) && !text.startsWith('(Use `node'),
        30,
      );
      const stack = reader.take(
        (text, indent) => indent > 0 || isFrame(text) || /^(?:- |\}$)/.test(text),
        200,
      );
      const { message, ...thrown } = readErrorBlock([...words, ...stack]);
      reader.report({
        weight: 'error',
        category: 'runtime',
        ...(thrown.file && !message.startsWith('SyntaxError') ? thrown : (ownPlace([input]) ?? thrown)),
        code: errorCode(message),
        message: message || input,
      });
      return true;
    },
  },
  failure(TRAILER, 'runtime'),
];
