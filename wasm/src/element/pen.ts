import { batch, signal } from '@preact/signals-core';
import type { Box } from 'histocut/worker';

import type { Easel } from './easel.js';
import {
  boxFromEdges,
  grow,
  intersection,
  isStroke,
  type Mark,
  type Point,
  type Size,
  whole,
} from './geometry.js';
import { boxAction, strokeAction, tapAction } from './tools.js';
import type { Tool } from './types.js';
import type { Action, Work } from './work.js';

/** In pixels of the stage: the narrowest box, and the longest drag that is still a tap. */
const smallestBox = 4;
const longestTap = 8;

/** Turns movement over the stage, by pointer or by keyboard, into operations. */
export class Pen {
  /** The mark that is being drawn. */
  readonly draft = signal<Mark | null>(null);
  /** Where the pen hovers, on the stage. */
  readonly position = signal<Point | null>(null);
  readonly #easel: Easel;
  /** The tool with which the draft began. */
  #tool: Tool = 'box';

  constructor(easel: Easel) {
    this.#easel = easel;
  }

  down(at: Point): void {
    const { tool, viewport, brushSize, marksVisible, strokeLabel } = this.#easel;
    if (tool.value === 'pan') return;
    const [x, y] = viewport.toPhoto(at);
    const radius = brushSize.value / 2 / viewport.placement.value.scale;
    marksVisible.value = true;
    this.#tool = tool.value;
    this.draft.value =
      tool.value === 'box'
        ? { x, y, width: 0, height: 0 }
        : { label: strokeLabel.value, radius, points: [[x, y]] };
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
    const [draft, work] = [this.draft.value, this.#easel.work.value];
    const action = draft && work && this.#actionFor(draft, work);
    batch(() => {
      this.abandon();
      if (action) work.perform(action);
    });
  }

  abandon(): void {
    this.draft.value = null;
  }

  #actionFor(draft: Mark, { editor, image }: Work): Action | null {
    const { viewport, strokeLabel, label } = this.#easel;
    const { scale } = viewport.placement.value;
    if (isStroke(draft)) {
      const isOnPhoto = intersection(grow(span(draft.points), draft.radius), whole(image));
      return isOnPhoto && strokeAction(editor, this.#tool, draft);
    }
    const { x, y, width, height } = draft;
    if (Math.hypot(width, height) * scale < longestTap) {
      const isOnPhoto = x >= 0 && y >= 0 && x < image.width && y < image.height;
      return isOnPhoto
        ? tapAction(editor, { label: strokeLabel.value, radius: 4 / scale, points: [[x, y]] })
        : null;
    }
    const box = boxOnPhoto(draft, image, smallestBox / scale);
    return box && boxAction(editor, box, label.value);
  }
}

function span(points: readonly (readonly number[])[]): Box {
  const [xs, ys] = [points.map(([x = 0]) => x), points.map(([, y = 0]) => y)];
  return boxFromEdges(Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys));
}

function boxOnPhoto({ x, y, width, height }: Box, photo: Size, smallest: number): Box | null {
  const corners = span([
    [Math.round(x), Math.round(y)],
    [Math.round(x + width), Math.round(y + height)],
  ]);
  const box = intersection(corners, whole(photo));
  return box && Math.min(box.width, box.height) >= smallest ? box : null;
}
