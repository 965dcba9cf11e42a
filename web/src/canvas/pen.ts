import { batch, signal } from '@preact/signals-core';
import type { Box } from 'histocut/worker';

import type { Easel } from './easel';
import { boxFromEdges, grow, intersection, type Size, whole } from './geometry';
import { isPick, isStroke, type Mark, objectLabel, type Point, type Stroke } from './marks';

/** In pixels of the stage: the narrowest box, and the longest drag that is still a tap. */
const smallestBox = 4;
const longestTap = 8;

/** Turns movement over the stage, by pointer or by keyboard, into marks. */
export class Pen {
  /** The mark that is being drawn. */
  readonly draft = signal<Mark | null>(null);
  /** Where the pen hovers, on the stage. */
  readonly position = signal<Point | null>(null);
  readonly #easel: Easel;

  constructor(easel: Easel) {
    this.#easel = easel;
  }

  down(at: Point): void {
    const { tool, viewport, brushSize, marksVisible } = this.#easel;
    if (tool.value === 'pan') return;
    const [x, y] = viewport.toPhoto(at);
    const radius = brushSize.value / 2 / viewport.placement.value.scale;
    marksVisible.value = true;
    this.draft.value =
      tool.value === 'box' ? { x, y, width: 0, height: 0 } : { label: tool.value, radius, points: [[x, y]] };
  }

  move(to: Point): void {
    this.position.value = to;
    const draft = this.draft.value;
    if (!draft) return;
    const [x, y] = this.#easel.viewport.toPhoto(to);
    this.draft.value = isStroke(draft)
      ? { ...draft, points: [...draft.points, [x, y]] }
      : { ...draft, width: x - draft.x, height: y - draft.y };
  }

  up(): void {
    const { photo, drawing, viewport } = this.#easel;
    const draft = this.draft.value;
    if (!draft || !photo.value) return;
    const { image } = photo.value;
    const { scale } = viewport.placement.value;
    batch(() => {
      this.abandon();
      if (isStroke(draft)) {
        if (isOnPhoto(draft, image)) drawing.value.add(draft);
      } else if (Math.hypot(draft.width, draft.height) * scale < longestTap) {
        const { x, y } = draft;
        const tap: Stroke = { label: objectLabel, radius: 4 / scale, points: [[x, y]], picks: true };
        if (x >= 0 && y >= 0 && x < image.width && y < image.height) drawing.value.replace([tap]);
      } else {
        const box = boxOnPhoto(draft, image, smallestBox / scale);
        if (box) drawing.value.replace([...drawing.value.marks.value.filter((mark) => !isPick(mark)), box]);
      }
    });
  }

  abandon(): void {
    this.draft.value = null;
  }
}

function span(points: Point[]): Box {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  return boxFromEdges(Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys));
}

function isOnPhoto(stroke: Stroke, photo: Size): boolean {
  return intersection(grow(span(stroke.points), stroke.radius), whole(photo)) !== null;
}

function boxOnPhoto({ x, y, width, height }: Box, photo: Size, smallest: number): Box | null {
  const corners = span([
    [Math.round(x), Math.round(y)],
    [Math.round(x + width), Math.round(y + height)],
  ]);
  const box = intersection(corners, whole(photo));
  return box && Math.min(box.width, box.height) >= smallest ? box : null;
}
