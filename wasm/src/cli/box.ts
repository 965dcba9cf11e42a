import type { Box } from '../index.js';
import { numberOf } from './text.js';

/** From four numbers, in a list or in a text. */
export function boxFrom(given: unknown): Box | undefined {
  const fields: unknown = typeof given === 'string' ? given.match(/[^\s,;[\]]+/g) : given;
  if (!Array.isArray(fields) || fields.length !== 4) return undefined;
  const values = fields.map(numberOf);
  const [x, y, width, height] = values;
  return values.every(Number.isFinite) ? { x, y, width, height } : undefined;
}

export function boxAround(points: number[][]): Box {
  const extent = (axis: number) => {
    const low = points.reduce((least, point) => Math.min(least, point[axis]), Infinity);
    return [low, points.reduce((most, point) => Math.max(most, point[axis]), low) - low];
  };
  const [[x, width], [y, height]] = [extent(0), extent(1)];
  return { x, y, width, height };
}

export const cornersOf = ({ x, y, width, height }: Box) => [
  [x, y],
  [x + width, y + height],
];
