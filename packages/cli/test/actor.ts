// A user who keeps working while a run does. Each version that they make is in a file of its own, and names itself.
import fc from 'fast-check';

export const GATE = 'sh "$OUT/gate"';

const GIT = {
  save: 'true',
  stage: 'git add "$file"',
  commit: 'git add "$file" && git commit -qm mine "$file"',
  'commit all': 'git add -A && git commit -qm all',
  stash: 'git stash -qu',
  switch: 'git checkout -q -',
  merge: 'git merge -q --no-edit feature || git merge --abort',
  rebase: 'git rebase -q --autostash feature || git rebase --abort',
};

export const action = fc.record({
  verb: fc.constantFrom(...Object.keys(GIT)),
  folder: fc.constantFrom('a', 'a', 'other'),
  isNew: fc.boolean(),
  breaks: fc.constantFrom(false, false, false, true),
});

export const fileOf = ({ folder, isNew }, name) => `${folder}/${isNew ? 'new' : 'old'}-${name}`;

/** All that only the user may move. */
export const GIT_STATE =
  'git symbolic-ref HEAD; git for-each-ref refs/heads; git stash list --format=%H; git ls-files -s';

/**
 * Writes a script for each action, by its name. A task or check that passes the gate for the Nth time runs the one named
 * N. It has none of the run's environment, as the user's own terminal has none.
 */
export function hireActor(box, actions: Record<string, object>): void {
  const { PATH, HOME } = box.env;
  box.write({
    '../out/gate': 'echo "$1" >> "$OUT/gates"; sh "$OUT/act" $(($(wc -l < "$OUT/gates"))) "$1"',
    '../out/act': `test ! -e "$OUT/act-$1" || env -i PATH='${PATH}' HOME='${HOME}' sh "$OUT/act-$1" "$2" > /dev/null 2>&1`,
  });
  for (const [name, given] of Object.entries(actions)) {
    box.write({
      [`../out/act-${name}`]: `cd '${box.root}'; rm ../out/act-${name}; file=${fileOf(given, name)}
        echo "version-${name}. ${given.breaks ? 'broken' : ''}" >> $file
        ${GIT[given.verb]}
        { ${GIT_STATE}; } > ../out/git-state; echo "${name} $1" >> ../out/acted`,
    });
  }
}
