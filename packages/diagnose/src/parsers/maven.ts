import { errorCode, isFrame, place, readErrorBlock } from '../output/places';
import { failure, ignore, type Parser, success } from '../output/reader';

export const maven: Parser = [
  {
    pattern: /^\[ERROR\] (\S+):\[(\d+),(\d+)\] (.*)/,
    read([, file, line, column, first = ''], reader) {
      const details = reader.take(
        (text) => /^(?:\[ERROR\] +)?(?:symbol|location|required|found|reason) ?:/.test(text),
        5,
      );
      const words = [first, ...details.map((text) => text.replace(/^\[ERROR\] +/, ''))];
      const essence = words.filter((text) => !text.startsWith('location')).join('\n');
      reader.report({
        weight: 'error',
        category: 'build',
        ...place(file, line, column),
        message: words.join('\n'),
        essence,
      });
    },
  },
  {
    cues: ['<<< '],
    pattern: /^(?:\[ERROR\] )?([\w.$()[\]]+) +(?:-- )?Time elapsed: .*<<< (?:FAILURE|ERROR)!/,
    read([, test], reader) {
      const block = reader.take(
        (text) => !/^(?:\[[A-Z]+\]|Results ?:)|<<< /.test(text) || isFrame(text),
        300,
      );
      const { message, ...thrown } = readErrorBlock(block);
      if (!message) return reader.fail('test');
      reader.report({
        weight: 'error',
        category: 'test',
        ...thrown,
        code: errorCode(message),
        test,
        message,
      });
    },
  },
  {
    // The closing list repeats the failures, and is all that `| tail` leaves of them.
    pattern: /^\[ERROR\] {2,}(\w+)\.([\w>.]+):(\d+)\S* (.+)/,
    read([, type, test, line, message = ''], reader) {
      if (reader.evidence.findings.some((finding) => finding.file?.endsWith('.java')))
        return reader.fail('test');
      reader.report({ weight: 'error', category: 'test', ...place(`${type}.java`, line), test, message });
    },
  },
  {
    pattern: /^\[ERROR\] Failed to execute goal .*?on project [^:]+: (.*)/,
    read([, message = ''], reader) {
      if (/^There are test failures|^$/.test(message)) return reader.fail('test');
      if (message.startsWith('Compilation failure')) return reader.fail('build');
      reader.report({
        weight: 'error',
        category: /resolve dep/.test(message) ? 'install' : 'build',
        message,
      });
    },
  },
  ignore(/^(?:\[[A-Z]+\] )?Tests run: .*Time elapsed/),
  failure(/^\[(?:INFO|ERROR)\] (?:BUILD FAILURE|COMPILATION ERROR|Failures: *$|Errors: *$)/),
  success(/^\[INFO\] BUILD SUCCESS/),
  failure(
    /^\[ERROR\](?:$| (?:-> \[Help|\[Help|To see the full|Re-run Maven|For more information|Please refer|After correcting))/,
  ),
];
