import { type Signal, signal } from '@preact/signals-core';

import { Drawing } from '../../canvas/marks';
import type { PhotoEntry } from '../../photo/photo';
import { exampleStroke } from '../../photo/samples';
import { examples } from './examples';

/** A label's value is one byte, and 0 means unmarked. */
export const maxLabels = 255;

const colours = [
  '#64748b',
  '#2f81ff',
  '#f43f5e',
  '#22c55e',
  '#facc15',
  '#a855f7',
  '#06d6e8',
  '#fb8a1e',
  '#f472d0',
];

/** The red, green and blue of a label. Past the chosen colours, steps that never repeat within 255 labels. */
export function labelRgb(label: number): number[] {
  const chosen = colours[label - 1];
  if (chosen) return [1, 3, 5].map((at) => parseInt(chosen.slice(at, at + 2), 16));
  return [97, 163, 53].map((step) => (label * step) % 256);
}

export function labelColour(label: number): string {
  return `#${labelRgb(label)
    .map((value) => value.toString(16).padStart(2, '0'))
    .join('')}`;
}

/** The labels of one photo and the strokes that place them. Label k is named by `names[k − 1]`. */
export interface Labelling {
  names: Signal<readonly Signal<string>[]>;
  drawing: Drawing;
}

export function createLabelling(
  example: Record<string, string[]> = { background: [], 'object 1': [] },
): Labelling {
  const strokes = Object.values(example).flatMap((paths, i) =>
    paths.map((path) => exampleStroke(i + 1, path)),
  );
  return { names: signal(Object.keys(example).map((name) => signal(name))), drawing: new Drawing(strokes) };
}

const labellings = new WeakMap<PhotoEntry, Labelling>();

export function labellingOf(entry: PhotoEntry): Labelling {
  const labelling = labellings.get(entry) ?? createLabelling(entry.credit ? examples[entry.name] : undefined);
  labellings.set(entry, labelling);
  return labelling;
}
