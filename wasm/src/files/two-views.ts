// What the page and the command line share in reading two views, and in writing what is found in them.
import type { DisparityMap } from '../types.js';

interface Rgba {
  readonly data: Uint8ClampedArray;
  readonly width: number;
  readonly height: number;
}

/** One view of a side-by-side picture. An odd column in the middle belongs to neither. */
export function halfOf(image: Rgba, side: 'left' | 'right'): Rgba & { data: Uint8ClampedArray<ArrayBuffer> } {
  const width = Math.max(1, image.width >> 1);
  const data = new Uint8ClampedArray(4 * width * image.height);
  for (let y = 0; y < image.height; y++) {
    const start = y * image.width + (side === 'left' ? 0 : image.width - width);
    data.set(image.data.subarray(4 * start, 4 * (start + width)), 4 * y * width);
  }
  return { data, width, height: image.height };
}

/**
 * Cameras that are not parallel add a constant to the disparities, and a 3D camera's are often all negative.
 * @returns 0 for a map that has few negative ones. Else a `disparityOffset` that gives the scene a shape, though not its true one.
 */
export function guessOffset({ disparity }: DisparityMap): number {
  const step = Math.ceil(disparity.length / 20_011);
  const sorted = disparity.filter((_, pixel) => pixel % step === 0).sort();
  const at = (share: number): number => sorted[Math.floor(share * sorted.length)] ?? 0;
  return at(0.1) < -0.5 ? Math.ceil(1 + (at(0.9) - at(0.1)) / 2 - at(0.02)) : 0;
}

/** The contents of a JSON file of homographies. Each match is `[x1, y1, x2, y2, label]`, to a hundredth of a pixel. */
export function describeHomographies(
  matches: Float32Array,
  { homographies, labels }: { homographies: number[][]; labels: Uint16Array },
): { homographies: number[][]; matches: number[][] } {
  const rounded = (i: number): number[] =>
    Array.from(matches.subarray(4 * i, 4 * i + 4), (value) => Math.round(100 * value) / 100);
  return { homographies, matches: Array.from(labels, (label, i) => [...rounded(i), label]) };
}
