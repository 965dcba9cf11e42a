import type { Box, Stroke } from 'histocut/worker';

export interface Size {
  width: number;
  height: number;
}

export type Point = [x: number, y: number];

/** One thing that the user drew, in the photo's pixels. */
export type Mark = Box | Stroke;

export function isStroke(mark: Mark): mark is Stroke {
  return 'points' in mark;
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

export function boxFromEdges(left: number, top: number, right: number, bottom: number): Box {
  return { x: left, y: top, width: right - left, height: bottom - top };
}

export function whole({ width, height }: Size): Box {
  return { x: 0, y: 0, width, height };
}

export function union(a: Box | null, b: Box): Box {
  if (!a) return b;
  return boxFromEdges(
    Math.min(a.x, b.x),
    Math.min(a.y, b.y),
    Math.max(a.x + a.width, b.x + b.width),
    Math.max(a.y + a.height, b.y + b.height),
  );
}

/** Null where the boxes share no area. */
export function intersection(a: Box, b: Box): Box | null {
  const shared = boxFromEdges(
    Math.max(a.x, b.x),
    Math.max(a.y, b.y),
    Math.min(a.x + a.width, b.x + b.width),
    Math.min(a.y + a.height, b.y + b.height),
  );
  return shared.width > 0 && shared.height > 0 ? shared : null;
}

export function grow({ x, y, width, height }: Box, margin: number): Box {
  return boxFromEdges(x - margin, y - margin, x + width + margin, y + height + margin);
}
