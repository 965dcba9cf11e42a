import { computed, signal } from '@preact/signals-core';
import type { Box } from 'histocut/worker';

export type Point = [x: number, y: number];

export interface Stroke {
  label: number;
  radius: number;
  points: Point[];
  /** A tap that picks the object under it, in place of the one before. */
  picks?: true;
}

/** One thing that the user drew, in the photo's pixels. Marks are never changed, so they compare by identity. */
export type Mark = Box | Stroke;

export const backgroundLabel = 1;
export const objectLabel = 2;

export function isStroke(mark: Mark): mark is Stroke {
  return 'points' in mark;
}

export function isPick(mark: Mark): mark is Stroke {
  return 'picks' in mark;
}

/** A later box replaces an earlier one. */
export function lastBox(marks: readonly Mark[]): Box | undefined {
  return marks.findLast((mark): mark is Box => !isStroke(mark));
}

/** The marks as a solver's options, for a copy of the photo at `scale`. */
export function markOptions(marks: readonly Mark[], scale = 1): { box?: Box; strokes: Stroke[] } {
  const strokes = marks.filter(isStroke).map(({ label, radius, points }) => ({
    label,
    radius: radius * scale,
    points: points.map(([x, y]): Point => [x * scale, y * scale]),
  }));
  const box = lastBox(marks);
  if (!box) return { strokes };
  const { x, y, width, height } = box;
  return { strokes, box: { x: x * scale, y: y * scale, width: width * scale, height: height * scale } };
}

/** Whether the marks say anything about the background, as the published methods need. */
export function showsBackground(marks: readonly Mark[]): boolean {
  return marks.some((mark) => !isStroke(mark) || mark.label === backgroundLabel);
}

/** The marks on one photo, with undo. Solvers only follow it, so no failure of theirs can lose a mark. */
export class Drawing {
  readonly #history = signal<{ states: (readonly Mark[])[]; at: number }>({ states: [[]], at: 0 });

  readonly marks = computed(() => this.#history.value.states[this.#history.value.at] ?? []);
  readonly canUndo = computed(() => this.#history.value.at > 0);
  readonly canRedo = computed(() => this.#history.value.at + 1 < this.#history.value.states.length);

  constructor(marks: readonly Mark[] = []) {
    for (const mark of marks) this.add(mark);
  }

  add(mark: Mark): void {
    this.replace([...this.marks.peek(), mark]);
  }

  /** Sets all the marks, as one step that can be undone. */
  replace(marks: readonly Mark[]): void {
    const { states, at } = this.#history.peek();
    this.#history.value = { states: [...states.slice(0, at + 1), marks], at: at + 1 };
  }

  undo(): void {
    if (this.canUndo.peek()) this.#move(-1);
  }

  redo(): void {
    if (this.canRedo.peek()) this.#move(1);
  }

  #move(steps: number): void {
    const { states, at } = this.#history.peek();
    this.#history.value = { states, at: at + steps };
  }
}
