import type { Box, Bytes, Mask } from 'histocut/worker';

import type { Size } from './geometry';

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

/** The last of `channels` bytes under each pixel of the patch and of a one-pixel rim around it. */
function sample({ columns, rows }: Patch, data: Bytes, width: number, channels = 1): Uint8Array {
  const samples = new Uint8Array(columns.length * rows.length);
  let at = 0;
  for (const row of rows) {
    const start = (row * width + 1) * channels - 1;
    for (let x = 0; x < columns.length; x++) samples[at++] = data[start + (columns[x] ?? 0) * channels] ?? 0;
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

/** The colours of a chequerboard's squares. */
export type Backdrop = readonly [string, string];

/**
 * Hides the photo behind a backdrop wherever `alpha` is below 255. `alpha` has a byte a pixel, or is an RGBA
 * image, whose colours then replace the photo's in the pixels that are partly transparent. With an `ink`, the
 * object is shown in that one colour.
 */
export function alphaOverlay(alpha: Bytes, size: Size, backdrop: Backdrop, ink?: string): Overlay {
  const channels = alpha.length / (size.width * size.height);
  const colours = channels === 4 ? new Int32Array(alpha.buffer, alpha.byteOffset, alpha.length / 4) : null;
  const [even, odd] = [pixel(backdrop[0]), pixel(backdrop[1])];
  const solid = ink ? pixel(ink) : 0;
  const paint = (patch: Patch): void => {
    const { pixels, width, height, columns, rows } = patch;
    const seen = sample(patch, alpha, size.width, channels);
    const stride = width + 2;
    const square = devicePixelRatio > 1.5 ? 4 : 3;
    for (let y = 0, out = 0; y < height; y++) {
      for (let x = 0, at = (y + 1) * stride + 1; x < width; x++, at++, out++) {
        const behind = (((patch.x + x) ^ (patch.y + y)) >> square) & 1 ? odd : even;
        const own = seen[at] ?? 0;
        const around =
          (seen[at - 1] ?? 0) + (seen[at + 1] ?? 0) + (seen[at - stride] ?? 0) + (seen[at + stride] ?? 0);
        const cover = (4 * own + around) >> 3;
        if (cover === 0) pixels[out] = behind;
        else if (cover === 255) pixels[out] = solid;
        else if (solid) pixels[out] = mix(behind, solid, cover);
        else if (colours && own > 0) {
          const colour = colours[(rows[y + 1] ?? 0) * size.width + (columns[x + 1] ?? 0)] ?? 0;
          pixels[out] = mix(behind, colour | (255 << 24), cover);
        } else pixels[out] = (behind & 0xffffff) | ((255 - cover) << 24);
      }
    }
  };
  return { width: size.width, height: size.height, paint };
}

const dimmed = { fill: pixel('#0b1020', 0.62), outline: pixel('#ffffff') };
const clear = { fill: pixel('#ffffff', 0), outline: pixel('#ffffff') };

/** Dims the background and outlines the object. */
export function maskOverlay({ mask, width, height }: Mask): Overlay {
  return regionOverlay(mask, { width, height }, (value) => (value ? clear : dimmed));
}
