const chosen = ['#2f81ff', '#f43f5e', '#22c55e', '#facc15', '#a855f7', '#06d6e8', '#fb8a1e', '#f472d0'];

/** The red, green and blue of a label. Past the chosen colours, steps that never repeat within 255 labels. */
export function labelRgb(label: number): number[] {
  const color = chosen[label - 1];
  if (color) return [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
  return [97, 163, 53].map((step) => (label * step) % 256);
}

export function labelColor(label: number): string {
  return `#${labelRgb(label)
    .map((value) => value.toString(16).padStart(2, '0'))
    .join('')}`;
}

/** The colour of a cut-out's stroke: 1 is background, 2 object and 3 hair. */
export const markColor = (label: number): string => labelColor([2, 1, 4][label - 1] ?? 0);
