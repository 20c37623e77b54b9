// Carries Nx's local cache from one run to the next. Nx uses only the results that its database lists.
import { ACTIONS } from './actions';
import { expression } from './expressions';

const PATHS = `path: |
            .nx/cache
            .nx/workspace-data/*.db*`;

/** Nx's hashes leave out the version of Node. */
const KEY_PREFIX = `knack-nx-${expression('steps.node.outputs.node-version')}-`;
const KEY = `${KEY_PREFIX}${expression('github.run_id')}-${expression('github.run_attempt')}`;

export const CACHE_ENV = `
    env:
      # Otherwise the cache is where nx.json says, or with its database in a folder of ~/.nx.
      NX_CACHE_DIRECTORY: .nx/cache
      NX_MAX_CACHE_SIZE: 1GB`;

export const RESTORE_CACHE = `
      - name: Restore Nx's cache
        uses: ${ACTIONS.restoreCache}
        with:
          ${PATHS}
          key: ${KEY}
          restore-keys: ${KEY_PREFIX}
      - name: Adopt Nx's cache
        run: |
          echo /.nx/cache >> .git/info/exclude
          # Nx opens only the database whose name starts with the 32 digits of this machine's id.
          machine=$(cat /var/lib/dbus/machine-id 2>/dev/null || cat /etc/machine-id) || exit 0
          shopt -s nullglob
          for file in .nx/workspace-data/*.db*; do
            name=\${file##*/}
            [ "\${name:0:32}" = "$machine" ] || mv "$file" ".nx/workspace-data/$machine\${name:32}"
          done`;

export const SAVE_CACHE = `
      # Forks can read the main branch's cache, so it is saved before the heal is given a secret.
      - name: Save Nx's cache
        if: ${expression("!cancelled() && steps.checks.outcome != 'skipped' && github.event_name != 'merge_group'")}
        uses: ${ACTIONS.saveCache}
        with:
          ${PATHS}
          key: ${KEY}`;
