import type { Box } from '../types.js';

/** Pixels as little-endian RGBA words, not premultiplied, that cover a box of the photo. */
export interface Picture extends Box {
  words: Int32Array<ArrayBuffer>;
}

export function grown({ x, y, width, height }: Box, margin: number): Box {
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

/** Around the pixels that are not transparent, if there are any. */
export function visibleBounds({ words, width, height }: Picture): Box | undefined {
  let [left, top, right, bottom] = [width, height, 0, 0];
  for (let y = 0; y < height; y++) {
    let [first, end] = [0, width];
    while (first < end && words[y * width + first] >>> 24 === 0) first++;
    if (first === end) continue;
    while (words[y * width + end - 1] >>> 24 === 0) end--;
    [left, top, right, bottom] = [Math.min(left, first), Math.min(top, y), Math.max(right, end), y + 1];
  }
  return right > left ? { x: left, y: top, width: right - left, height: bottom - top } : undefined;
}

/** The same pixels in another box, which is transparent where it reaches beyond the picture. */
export function reframed(picture: Picture, box: Box): Picture {
  const words = new Int32Array(box.width * box.height);
  const left = Math.max(box.x, picture.x);
  const length = Math.min(box.x + box.width, picture.x + picture.width) - left;
  const bottom = length > 0 ? Math.min(box.y + box.height, picture.y + picture.height) : -Infinity;
  for (let y = Math.max(box.y, picture.y); y < bottom; y++) {
    const from = (y - picture.y) * picture.width + left - picture.x;
    words.set(picture.words.subarray(from, from + length), (y - box.y) * box.width + left - box.x);
  }
  return { ...box, words };
}

/** A pixel laid over a colour, of which `cover`, from 0 to 1, is there. */
export function over(word: number, under: readonly number[], cover = 1): number {
  const own = word >>> 24;
  const behind = (under[3] * cover * (255 - own)) / 255;
  const alpha = Math.round(own + behind);
  if (behind === 0 || alpha === 0) return word;
  let result = alpha << 24;
  for (let c = 0; c < 3; c++)
    result |= Math.round((((word >> (8 * c)) & 255) * own + under[c] * behind) / (own + behind)) << (8 * c);
  return result;
}

export function addBackground({ words }: Picture, color: readonly number[]): void {
  const plain = over(0, color);
  for (let i = 0; i < words.length; i++) {
    const alpha = words[i] >>> 24;
    if (alpha < 255) words[i] = alpha === 0 ? plain : over(words[i], color);
  }
}
