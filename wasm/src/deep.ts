// Brings images of 16 bits or floats to the 8 bits that the solvers work in. `readImage` and `applyMask` need
// this without the wasm, so it is done here for all.
import type { Bytes, Image } from './types.js';

export interface DeepImage extends Omit<Image, 'data'> {
  readonly data: Uint16Array | Float32Array;
}

export interface ByteImage extends Omit<Image, 'data'> {
  readonly data: Bytes;
}

/** The values that become 0 and 255. */
export type Range = [low: number, high: number];

const sampledPixels = 20_000;
/** This many of the sampled pixels at each end may be strays. */
const strays = 2;

const channelsOf = ({ data, width, height }: DeepImage) => data.length / (width * height);
const colorsIn = (channels: number) => (channels < 3 ? 1 : 3);

/** Calls `visit` with the finite colour values of every `step`th pixel that is not transparent. */
function forEachValue(image: DeepImage, step: number, visit: (value: number) => void): void {
  const { data } = image;
  const channels = channelsOf(image);
  const colors = colorsIn(channels);
  for (let at = 0; at < data.length; at += step * channels) {
    if (colors < channels && data[at + colors] === 0) continue;
    for (let c = at; c < at + colors; c++) if (data[c] - data[c] === 0) visit(data[c]);
  }
}

/** The sorted values without the one at either end that stands far apart, as a flag for "no data" or a stamp does. */
function withoutFlags(sorted: Float32Array): Float32Array {
  const [first, last] = [sorted[0], sorted[sorted.length - 1]];
  const [start, end] = [sorted.lastIndexOf(first) + 1, sorted.indexOf(last)];
  const span = sorted[end - 1] - sorted[start];
  const isFlag = (gap: number, count: number) => span > 0 && gap > 3 * span && count < sorted.length / 4;
  return sorted.subarray(
    isFlag(sorted[start] - first, start) ? start : 0,
    isFlag(last - sorted[end - 1], sorted.length - end) ? end : sorted.length,
  );
}

/**
 * From the least value to the greatest, but flags and a few hot pixels cannot stretch it more than threefold.
 * @param headroom The share of the range to add where values are left out, so that those stay distinct.
 */
export function usedRange(images: DeepImage[], headroom = 0.25): Range {
  let [low, high] = [Infinity, -Infinity];
  const sample: number[] = [];
  for (const image of images) {
    forEachValue(image, 1, (value) => {
      if (value < low) low = value;
      if (value > high) high = value;
    });
    forEachValue(image, Math.floor((image.width * image.height) / sampledPixels) | 1, (value) =>
      sample.push(value),
    );
  }
  const sorted = withoutFlags(Float32Array.from(sample).sort());
  const skipped = strays * colorsIn(channelsOf(images[0]));
  const [usualLow, usualHigh] = [sorted[skipped], sorted[sorted.length - 1 - skipped]];
  const span = usualHigh - usualLow;
  if (!(span > 0) || sorted.length < 100 * skipped) return [low, high];
  return [
    low < usualLow - span ? usualLow - headroom * span : low,
    high > usualHigh + span ? usualHigh + headroom * span : high,
  ];
}

/**
 * The range to spread for a file of 16 bits, or undefined for an ordinary photo, which uses them all. A camera's 10, 12 or
 * 14 bits keep their black and white. What would still be flat is stretched.
 */
export function rangeOfFile(image: DeepImage): Range | undefined {
  const [low, high] = usedRange([image], 0);
  const white = [0xff, 0x3ff, 0xfff, 0x3fff].find((top) => high <= top) ?? 0xffff;
  if (high > low && high - low < white / (white === 0xffff ? 16 : 2)) return [low, high];
  return white === 0xffff || !(high > low) ? undefined : [0, white];
}

/** RGBA, in which the most opaque pixel is fully so. What is not a number becomes 0. */
export function spread(image: DeepImage, [low, high]: Range): Uint8ClampedArray<ArrayBuffer> {
  const { data, width, height } = image;
  const channels = channelsOf(image);
  const colors = colorsIn(channels);
  const step = colors >> 1;
  const gain = high > low ? 255 / (high - low) : 0;
  let opaque = 0;
  for (let at = colors; colors < channels && at < data.length; at += channels)
    if (data[at] > opaque) opaque = data[at];
  const rgba = new Uint8ClampedArray(4 * width * height);
  for (let at = 0, to = 0; at < data.length; at += channels, to += 4) {
    rgba[to] = (data[at] - low) * gain;
    rgba[to + 1] = (data[at + step] - low) * gain;
    rgba[to + 2] = (data[at + 2 * step] - low) * gain;
    rgba[to + 3] = colors < channels ? (255 * data[at + colors]) / opaque : 255;
  }
  return rgba;
}
