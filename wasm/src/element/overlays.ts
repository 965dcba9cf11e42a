import type { Box, Bytes, Mask } from 'histocut/worker';

import type { Size } from './geometry.js';

/**
 * A rectangle of screen pixels to fill. Overlays are drawn at the screen's resolution, so their cost does not
 * depend on the photo's size, and an outline is equally fine at every zoom.
 */
export interface Patch extends Box {
  /** RGBA, little-endian. */
  pixels: Uint32Array;
  /** The overlay's column under each column of the patch, with one more on either side. */
  columns: Int32Array;
  /** The same for rows. */
  rows: Int32Array;
}

/** What is drawn over the photo. It is stretched to the photo, and may have a lower resolution. */
export interface Overlay extends Size {
  paint: (patch: Patch) => void;
}

/** Packs `#rrggbb` as a patch's pixel. */
export function pixel(colour: string, opacity = 1): number {
  const rgb = parseInt(colour.slice(1), 16);
  return (Math.round(opacity * 255) << 24) | ((rgb & 0xff) << 16) | (rgb & 0xff00) | (rgb >> 16);
}

/** Blends all four channels, two at a time; `weight` runs from 0 (all `a`) to 256 (all `b`). */
function mix(a: number, b: number, weight: number): number {
  const lanes = (shift: number): number =>
    (((a >>> shift) & 0xff00ff) * (256 - weight) + ((b >>> shift) & 0xff00ff) * weight) & 0xff00ff00;
  return (lanes(0) >>> 8) | lanes(8);
}

/** The byte under each pixel of the patch and of a one-pixel rim around it. */
function sample({ columns, rows }: Patch, data: Bytes, width: number): Uint8Array {
  const samples = new Uint8Array(columns.length * rows.length);
  let at = 0;
  for (const row of rows) {
    const start = row * width;
    for (let x = 0; x < columns.length; x++) samples[at++] = data[start + (columns[x] ?? 0)] ?? 0;
  }
  return samples;
}

export interface RegionStyle {
  fill: number;
  outline: number;
}

/** Tints each region of a label image, and outlines it where it meets another. */
export function regionOverlay(labels: Bytes, size: Size, styleOf: (label: number) => RegionStyle): Overlay {
  const fills = Int32Array.from({ length: 256 }, (_, label) => styleOf(label).fill);
  const outlines = Int32Array.from({ length: 256 }, (_, label) => styleOf(label).outline);
  const paint = (patch: Patch): void => {
    const { pixels, width, height } = patch;
    const seen = sample(patch, labels, size.width);
    const stride = width + 2;
    for (let y = 0, out = 0; y < height; y++) {
      for (let at = (y + 1) * stride + 1, end = at + width; at < end; at++, out++) {
        const label = seen[at] ?? 0;
        const fill = fills[label] ?? 0;
        const inside =
          label === seen[at - 1] &&
          label === seen[at + 1] &&
          label === seen[at - stride] &&
          label === seen[at + stride];
        pixels[out] = inside ? fill : mix(fill, outlines[label] ?? 0, outlineWeight(seen, at, stride));
      }
    }
  };
  return { width: size.width, height: size.height, paint };
}

/** Grows with the number of neighbours that have another label, which smooths the outline's steps. */
function outlineWeight(seen: Uint8Array, at: number, stride: number): number {
  let others = 0;
  for (let row = at - stride; row <= at + stride; row += stride) {
    for (let i = row - 1; i <= row + 1; i++) if (seen[i] !== seen[at]) others++;
  }
  return Math.min(256, others * 56);
}

const dimmed = { fill: pixel('#0b1020', 0.62), outline: pixel('#ffffff') };
const clear = { fill: pixel('#ffffff', 0), outline: pixel('#ffffff') };

/** Dims the background and outlines the object. */
export function maskOverlay({ mask, width, height }: Mask): Overlay {
  return regionOverlay(mask, { width, height }, (value) => (value ? clear : dimmed));
}
