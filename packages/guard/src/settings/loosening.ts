// What the judges of settings take and give.
import type { Suspicion } from '../finding';
import type { Setting } from './read';

/** The values that one key has lost and gained. */
export interface KeyChange {
  /** One of them, for its key and its file. */
  setting: Setting;
  lost: string[];
  gained: string[];
  /** All that it has after the edit. */
  kept: string[];
  /** It had no value before. */
  isNew: boolean;
}

export interface Loosening extends Pick<Suspicion, 'weight' | 'reason' | 'subject'> {
  /** It is what makes an error go. */
  answersError?: boolean;
}

export const looser = (reason: string, subject: string): Loosening => ({
  weight: 'shortcut',
  reason,
  subject: `"${subject}"`,
});
export const doubt = (reason: string, subject: string): Loosening => ({
  ...looser(reason, subject),
  weight: 'doubtful',
});
