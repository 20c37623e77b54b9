// The rules that look at one task over its runs.
import { max, mean, median } from 'simple-statistics';
import { shiftOf } from '#bench';
import { groupBy } from '#disk';
import { formatDuration } from '#terminal';
import { type Rule, tasksOf } from './advice';

const LEAST_SHIFT = Math.log(1.3);
/** A smaller gain is not worth anyone's time. */
export const LEAST_MS = 200;
const LATEST = 60;

export const flaky: Rule = (runs, subject) =>
  tasksOf(runs).flatMap(({ label, own }) => {
    // After an agent's edits, one start is not one tree.
    const alike = groupBy(
      own.filter(({ part }) => part.start && part.agents.length === 0),
      ({ part }) => part.start ?? '',
    );
    const byChance = [...alike.values()].flatMap((same) =>
      same.some(({ status }) => status === 'succeeded')
        ? same.filter(({ status }) => status === 'failed')
        : [],
    );
    const retried = own.filter(
      ({ status, attempts, outcome }) => status === 'succeeded' && (attempts > 1 || outcome === 'flaky'),
    );
    if (byChance.length + retried.length < 2) return [];
    const lost =
      byChance.reduce((total, { part }) => total + part.ms, 0) +
      retried.reduce((total, { ms }) => total + ms / 2, 0);
    return {
      kind: 'flaky',
      subject: `${subject}, ${label}`,
      advice: 'It is flaky. Find the cause; until then "retry" keeps it from failing a run.',
      evidence: `Of ${own.length} runs, ${retried.length} passed only when repeated, and ${byChance.length} failed on a tree where it also passed.`,
      gain: `About ${formatDuration(lost / own.length)} a run.`,
    };
  });

export const shifted: Rule = (runs, subject) =>
  tasksOf(runs).flatMap(({ label, own }) => {
    const passed = own
      .filter(({ status, attempts }) => status === 'succeeded' && attempts === 1)
      .slice(-LATEST);
    const logs = passed.map(({ ms }) => Math.log(ms + 1));
    const cuts = logs.map((_, index) => index).slice(6, -5);
    const contrast = (cut: number) =>
      Math.abs(mean(logs.slice(cut)) - mean(logs.slice(0, cut))) * Math.sqrt(cut * (logs.length - cut));
    const [cut] = cuts.toSorted((a, b) => contrast(b) - contrast(a));
    if (cut === undefined) return [];
    // Each cut was a chance to find a shift in noise, so they share the risk.
    const {
      value,
      interval: [low, high],
    } = shiftOf(logs.slice(0, cut), logs.slice(cut), 0.01 / cuts.length);
    const [before = 0, after = 0] = [passed.slice(0, cut), passed.slice(cut)].map((some) =>
      median(some.map(({ ms }) => ms)),
    );
    if (low * high <= 0 || Math.abs(value) < LEAST_SHIFT || Math.abs(after - before) < LEAST_MS) return [];
    return {
      kind: 'shift',
      subject: `${subject}, ${label}`,
      advice:
        after > before
          ? 'It has become slower. Look at what changed then.'
          : 'It has become quicker. See that it still does all its work.',
      evidence: `Its median was ${formatDuration(before)} over ${cut} runs, and is ${formatDuration(after)} over the ${passed.length - cut} since.`,
      gain: after > before ? `${formatDuration(after - before)} a run.` : 'None in time.',
    };
  });

export const timeouts: Rule = (runs, subject) =>
  tasksOf(runs).flatMap(({ label, own }) => {
    const limit = own.at(-1)?.timeoutMs;
    const times = own
      .filter(({ status, attempts }) => status === 'succeeded' && attempts === 1)
      .map(({ ms }) => ms);
    if (!limit || times.length < own.length / 2) return [];
    const longest = max(times);
    const cut = own.filter(({ timedOut, timeoutMs }) => timedOut && timeoutMs === limit).length;
    const isTight = longest > limit * 0.8 && (cut > 0 || median(times) > limit * 0.6);
    const fitting = Math.max(30, Math.ceil((longest * 3) / 1000));
    if (!isTight && limit < Math.max(longest * 20, fitting * 4000)) return [];
    return {
      kind: 'timeout',
      subject: `${subject}, ${label}`,
      advice: `Its timeout is too ${isTight ? 'tight' : 'loose'}. Try ${fitting}s.`,
      evidence: `It is ${formatDuration(limit)}; the longest of ${times.length} passes took ${formatDuration(longest)}, and ${cut} ran out of time.`,
      gain: isTight
        ? `Up to ${cut} fewer failures in ${own.length} runs.`
        : `A hang is caught ${formatDuration(limit - fitting * 1000)} sooner.`,
    };
  });
