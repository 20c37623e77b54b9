import { failure, type Parser, success } from '../output/reader';

const SUBJECT =
  'build|compilation|command|job|task|process|script|tests?|test run|(?:type )?check(?:s|ing)?|lint(?:ing)?|validation|execution|result|step';

const CUES =
  'fail Fail FAIL exit Exit code status reformat abort pass Pass PASS ucce UCCE done Done DONE omplete inished errors issues problems offenses'.split(
    ' ',
  );

const verdicts: Parser = [
  failure(
    new RegExp(
      String.raw`^\W{0,4}(?:(?:error|failure):? )?(?:some |the )?(?:${SUBJECT}):?(?: ['"\x60].{1,200}['"\x60])? (?:failed|failure|fail)(?:[.!]*$| (?:with (?:exit|an exception|\d)|in \d|after ))`,
      'i',
    ),
  ),
  failure(
    /^\W{0,4}(?:error:? )?(?:(?:process|command|script|job|task|recipe)\b.{0,200}? )?(?:exit status|(?:exited|failed|completed|finished) with (?:exit )?(?:code|status):?) [1-9]/i,
  ),
  failure(
    /^\W{0,4}(?:failed to compile|failures!|failed!?$|failing tests:|\[\S+\] FAIL$|execution of \S+ aborted|\d+ files? would be reformatted)/i,
  ),
  success(
    new RegExp(
      String.raw`^\W{0,4}(?:all (?:[\w-]+ ){0,2}(?:passed|successful|done)|(?:${SUBJECT}):? (?:succe|pass|complete)|success(?:ful(?:ly)?)?\b|no (?:\w+ )?(?:errors|issues|problems|offenses)\b|(?:\S+ ){0,2}compiled successfully|(?:done|finished|completed?)(?: successfully)?[.!]*$|pass(?:ed)?$)`,
      'i',
    ),
  ),
];

/** Lines that give the verdict in words. */
export const outcomes: Parser = verdicts.map((rule) => ({ ...rule, cues: CUES }));
