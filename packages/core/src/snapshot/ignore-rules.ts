import ignore, { type Ignore } from 'ignore';
import { normaliseText, sha256 } from '#disk';

/** Never part of a snapshot: Nx's live databases, and what our own targets hand to Nx's cache. */
const ALWAYS = '**/.nx/cache/\n**/.nx/workspace-data/\n**/.knack/out/\n**/.knack/state/';

/** The gitignore rules in force in one folder. Patterns are compiled only when a path is tested. */
export class IgnoreRules {
  /** Equal keys give equal verdicts, which lets a scan reuse those of the last one. */
  readonly key: string;
  private compiled?: Ignore;

  private constructor(
    private readonly folder: string,
    private readonly text: string,
    private readonly ignoreCase: boolean,
    private readonly outer?: IgnoreRules,
  ) {
    this.key = sha256(JSON.stringify([outer?.key, folder, text, ignoreCase])).slice(0, 16);
  }

  static readonly none = new IgnoreRules('', '', false);

  /** The rules at the top of a repository, where those of the folders around it stop counting. */
  static forRepository(folder: string, excludes: string, { ignoreCase = false } = {}): IgnoreRules {
    return new IgnoreRules(folder, `${excludes}\n${ALWAYS}`, ignoreCase);
  }

  /** Adds the `.gitignore` of a folder. */
  with(folder: string, text: string | undefined): IgnoreRules {
    return text ? new IgnoreRules(folder, text, this.ignoreCase, this) : this;
  }

  ignores(path: string, isFolder: boolean): boolean {
    return this.matcher().ignores(isFolder ? `${path}/` : path);
  }

  // One matcher holds all levels, so that an inner `!folder` can overrule an outer `folder`.
  private matcher(): Ignore {
    if (!this.compiled) {
      const patterns = normaliseText(this.text)
        .split('\n')
        .filter((line) => line.trim() && !line.startsWith('#'));
      this.compiled = ignore({ ignoreCase: this.ignoreCase, allowRelativePaths: true })
        .add(this.outer?.matcher() ?? [])
        .add(patterns.map((pattern) => fromRoot(this.folder, pattern)));
    }
    return this.compiled;
  }
}

function fromRoot(folder: string, line: string): string {
  if (!folder) return line;
  const sign = line.startsWith('!') ? '!' : '';
  const pattern = line.slice(sign.length);
  const anchored = pattern.trimEnd().slice(0, -1).includes('/');
  return `${sign}/${folder.replace(/[\\*?[\]]/g, '\\$&')}/${anchored ? pattern.replace(/^\//, '') : `**/${pattern}`}`;
}
