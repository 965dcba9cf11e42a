// labelme's JSON. The pieces of one object are shapes with one label and one `group_id`.
import { invalid } from '../command.js';
import type { Size } from '../orientation.js';
import { type Entry, entriesIn, jsonOf, numberOf, parseJson, readText, textOf } from '../text.js';
import type { Shape, Sheet } from './shapes.js';

const kinds = [
  'polygon',
  'rectangle',
  'oriented_rectangle',
  'circle',
  'line',
  'linestrip',
  'point',
  'points',
  'mask',
];

export function readLabelme(path: string): Sheet {
  const original = parseJson(path, readText(path)) as Entry;
  const shapes = entriesIn(path, 'a labelme file', original, 'shapes').map((entry, index): Shape => {
    const points = Array.isArray(entry.points)
      ? entry.points.map((point) => [point?.[0], point?.[1]].map(numberOf))
      : [];
    if (typeof entry.label !== 'string' || points.length === 0 || !points.flat().every(Number.isFinite))
      throw invalid(`${path}: shape ${index + 1} needs a "label", and "points" that are [x, y]`);
    const kind = textOf(entry.shape_type ?? 'polygon');
    if (!kinds.includes(kind))
      throw invalid(`${path}: shape ${index + 1} is a '${kind}'; it must be one of ${kinds.join(', ')}`);
    return {
      label: entry.label,
      kind,
      pieces: [points],
      original: entry,
    };
  });
  return {
    shapes,
    stated: { width: numberOf(original.imageWidth), height: numberOf(original.imageHeight) },
    original,
  };
}

/** Joins the polygons of each group into one shape. */
export function grouped(shapes: Shape[]): Shape[] {
  const groups = new Map<unknown, Shape>();
  for (const shape of shapes) {
    const group = shape.kind === 'polygon' ? shape.original?.group_id : null;
    const key = group === null || group === undefined ? shape : `${textOf(group)} ${shape.label}`;
    groups.set(key, { ...shape, pieces: [...(groups.get(key)?.pieces ?? []), ...shape.pieces] });
  }
  return [...groups.values()];
}

/** @param imagePath The photo, from the folder of the file. */
export function labelmeText({ shapes, original }: Sheet, { width, height }: Size, imagePath: string): string {
  let lastGroup = Math.max(-1, ...shapes.map((shape) => numberOf(shape.original?.group_id) || 0));
  const entries = shapes.flatMap(({ label, kind, pieces, original: entry }) => {
    const group = entry?.group_id ?? (pieces.length > 1 ? ++lastGroup : null);
    return pieces.map((points) => ({
      flags: {},
      ...entry,
      label,
      points,
      group_id: group,
      shape_type: kind,
    }));
  });
  const sheet = { version: '5.0.1', flags: {}, imageData: null, ...original };
  return `${jsonOf({ ...sheet, shapes: entries, imagePath, imageHeight: height, imageWidth: width }, 2)}\n`;
}
