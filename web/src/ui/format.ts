const whole = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });

export function formatNumber(value: number): string {
  return whole.format(value).replace('-', '−');
}

/** What rounds to zero has no sign. */
export function formatDecimal(value: number, digits: number): string {
  return Number(value.toFixed(digits)).toFixed(digits).replace('-', '−');
}

export function formatTime(milliseconds: number | undefined): string {
  if (milliseconds === undefined) return '–';
  return milliseconds < 1000 ? `${formatNumber(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}

export function formatSize({ width, height }: { width: number; height: number }): string {
  return `${String(width)} × ${String(height)}`;
}
