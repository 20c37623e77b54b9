const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

interface SignalTrap {
  signal: AbortSignal;
  /** Stops listening, and gives the signal that arrived, if one did. */
  release(): NodeJS.Signals | undefined;
}

const traps = new Set<(name: NodeJS.Signals) => void>();

/**
 * Turns SIGINT, SIGTERM and SIGHUP into an abort. Repeats are ignored: Nx sends several for one Ctrl-C,
 * and the clean-up must outlast them.
 */
export function trapSignals(): SignalTrap {
  const controller = new AbortController();
  let received: NodeJS.Signals | undefined;
  const trap = (name: NodeJS.Signals) => {
    received ??= name;
    controller.abort(new Error(`stopped by ${name}`));
  };
  if (traps.size === 0) for (const name of SIGNALS) process.on(name, dispatch);
  traps.add(trap);
  return {
    signal: controller.signal,
    release() {
      traps.delete(trap);
      if (traps.size === 0) for (const name of SIGNALS) process.off(name, dispatch);
      return received;
    },
  };
}

function dispatch(name: NodeJS.Signals): void {
  for (const trap of traps) trap(name);
}
