import type { Size } from '../orientation.js';
import type { Entry } from '../text.js';

/** One object of an annotation file, in pixels. */
export interface Shape {
  /** Its class: a name, or in YOLO a number. */
  label: string;
  /** A rectangle is two opposite corners. Any other kind of labelme's is only passed on. */
  kind: string;
  /** A polygon may have several pieces. */
  pieces: number[][][];
  /** What labelme had for it. */
  original?: Entry;
}

/** The annotations of one photo. */
export interface Sheet {
  shapes: Shape[];
  /** NaN where the file gives none. */
  stated: Size;
  /** What labelme had for the photo. */
  original?: Entry;
}

export function pairsOf(numbers: number[]): number[][] {
  return numbers.flatMap((x, i) => (i % 2 ? [] : [[x, numbers[i + 1]]]));
}
