export function time(ms: number): string {
  const [unit, size] =
    ms >= 3.6e6
      ? ['h', 3.6e6]
      : ms >= 6e4
        ? ['min', 6e4]
        : ms >= 1e3
          ? ['s', 1e3]
          : ms >= 1 || ms === 0
            ? ['ms', 1]
            : ['µs', 1e-3];
  return `${Number((ms / size).toPrecision(3))} ${unit}`;
}

export function money(usd: number | undefined): string {
  return usd === undefined ? '-' : `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;
}
