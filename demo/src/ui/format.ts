const threeDigits = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

export function formatNumber(value: number): string {
  return threeDigits.format(value);
}

export function formatTime(ms: number): string {
  if (ms < 0.05) return '<\u00a00.1\u00a0ms';
  if (ms < 1) return `${ms.toFixed(1)}\u00a0ms`;
  return ms < 999.5 ? `${formatNumber(ms)}\u00a0ms` : `${formatNumber(ms / 1000)}\u00a0s`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1000) return `${formatNumber(bytes)}\u00a0B`;
  return bytes < 999_500
    ? `${formatNumber(bytes / 1e3)}\u00a0kB`
    : `${formatNumber(bytes / 1e6)}\u00a0MB`;
}

/** A small ratio keeps two significant digits, so that it never reads as zero. */
export function formatRatio(ratio: number): string {
  const digits = ratio < 0.1 ? 1 - Math.floor(Math.log10(ratio)) : ratio < 2 ? 2 : 1;
  return `${ratio.toFixed(digits)}×`;
}

export function formatPercent(share: number): string {
  return `${formatNumber(share * 100)}%`;
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function capitalise(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function shorten(text: string): string {
  return text.length > 40 ? `${text.slice(0, 39)}…` : text;
}

/** In decimal, as a visitor would type it. A long number shows its outer digits. */
export function abbreviate(value: bigint): string {
  if (value < 0n) return `−${abbreviate(-value)}`;
  const digits = `${value}`;
  return digits.length > 16 ? `${digits.slice(0, 5)}…${digits.slice(-4)}` : digits;
}
