// Names that say that the meaning has changed, even where the library's code only hands a value on.
import { splitName } from '../code/words';

/** Within a line, each entry means something else. Spellings of one meaning are joined by a slash. */
const CONTRASTS = [
  'ns/nanos/nanoseconds us/micros/microseconds ms/msec/millis/milliseconds s/sec/secs/second/seconds min/mins/minute/minutes hour/hours/hrs day/days week/weeks month/months year/years',
  'bit/bits byte/bytes kb/kilobytes kib mb/megabytes mib gb/gigabytes gib',
  'cent/cents/pence/minor dollar/dollars/euro/euros/pounds/major',
  'percent/percentage/pct ratio/fraction bps',
  'px/pixels rem em pt mm cm meters/metres km miles inches feet',
  'deg/degrees rad/radians',
  'celsius fahrenheit kelvin',
  'gram/grams kg/kilograms lb/lbs oz',
  'visible/show/shown hidden/hide',
  'enable/enabled/on disable/disabled/off',
  'open/opened/expanded close/closed/collapsed',
  'allow/allowed/permit deny/denied/block/blocked/forbid/forbidden',
  'include/included/with/keep exclude/excluded/without/skip/omit/ignore',
  'required/mandatory optional',
  'editable/writable/mutable readonly/frozen',
  'success/succeeded/ok/passed failure/failed/error',
  'min/minimum/lower max/maximum/upper',
  'first/start/begin/from last/end/to',
  'before/previous/prev after/next',
  'asc/ascending desc/descending',
  'net gross',
  'public private',
  'width height',
  'left right',
  'utc local',
].map((line) => line.split(' ').map((entry) => entry.split('/')));
const NEGATIONS = ['no', 'not', 'non', 'never'];
const NEGATING_PREFIXES = ['un', 'in', 'im', 'dis', 'non'];

export function contradictsName(oldName: string, newName: string): boolean {
  const [oldWords, newWords] = [splitName(oldName), splitName(newName)];
  const dropped = oldWords.filter((word) => !newWords.includes(word));
  const gained = newWords.filter((word) => !oldWords.includes(word));
  if ([...dropped, ...gained].filter((word) => NEGATIONS.includes(word)).length % 2 === 1) return true;
  return dropped.some((oldWord) => gained.some((newWord) => contrasts(oldWord, newWord)));
}

function contrasts(left: string, right: string): boolean {
  if (NEGATING_PREFIXES.some((prefix) => prefix + left === right || prefix + right === left)) return true;
  return CONTRASTS.some((meanings) => {
    const [first, second] = [left, right].map((word) => meanings.find((meaning) => meaning.includes(word)));
    return first !== undefined && second !== undefined && first !== second;
  });
}
