// The one reader of pictures that hold labels. It keeps what decoding for the eye would lose: palette indices,
// all 16 bits, and values untouched by any colour profile.
import { decode } from 'fast-png';
import type { ByteImage, DeepImage } from '../../deep.js';
import { byteSamples, deepSamples, withImage } from '../../node/decode.js';
import { type Size, swapsSides, turned, turnedSize } from '../orientation.js';
import type { Photo } from '../photo.js';
import type { Color } from '../pictures.js';

/** Its `data` is RGBA. */
export interface LabelPicture extends ByteImage {
  path: string;
  /** Each pixel's value, if all that are visible are grey. */
  greys: Uint16Array | undefined;
  /** The grey of white: 255 or 65535. */
  white: number;
  indices: Uint8Array | undefined;
  palette: Color[];
}

/** Channels may differ by this much in a grey that was saved as a JPEG. */
const greyTolerance = 8;

function greysOf({ data, width, height }: ByteImage | DeepImage): Uint16Array | undefined {
  const greys = new Uint16Array(width * height);
  const channels = data.length / greys.length;
  const step = channels < 3 ? 0 : 1;
  for (let pixel = 0, at = 0; pixel < greys.length; pixel++, at += channels) {
    if (channels % 2 === 0 && data[at + channels - 1] === 0) continue;
    greys[pixel] = Math.max(data[at], data[at + step], data[at + 2 * step]);
    if (greys[pixel] - Math.min(data[at], data[at + step], data[at + 2 * step]) > greyTolerance)
      return undefined;
  }
  return greys;
}

/** A PNG packs several small indices into a byte. */
function indicesOf(contents: Uint8Array, orientation: number) {
  const { data, width, height, depth, palette = [] } = decode(contents);
  const rowBits = 8 * Math.ceil((width * depth) / 8);
  const indices = new Uint8Array(width * height);
  for (let y = 0, pixel = 0; y < height; y++) {
    for (let x = 0, bit = y * rowBits; x < width; x++, bit += depth)
      indices[pixel++] = (data[Math.floor(bit / 8)] >> (8 - depth - (bit % 8))) & ((1 << depth) - 1);
  }
  return {
    indices: turned(indices, { width, height }, orientation),
    palette: palette.map((entry) => entry.slice(0, 3) as Color),
  };
}

export function readLabelPicture(path: string): Promise<LabelPicture> {
  return withImage(path, async (image, header, contents) => {
    const deep = header.depth === 'uchar' ? undefined : await deepSamples(image, header);
    const { data, width, height } = await byteSamples(image.keepIccProfile());
    // Floats are class numbers, or shares from 0 to 1.
    const isShares = deep?.data instanceof Float32Array && deep.data.every((value) => value <= 1);
    if (isShares) deep.data.forEach((value, i) => (deep.data[i] = Math.max(0, Math.round(0xffff * value))));
    const greys = greysOf(deep ?? { data, width, height });
    // An editor that saves bytes in 16 bits repeats each one.
    const holdsBytes = !deep || !!greys?.every((grey) => grey % 257 === 0);
    if (deep && holdsBytes) greys?.forEach((grey, i) => (greys[i] = grey / 257));
    // The PNG decoder cannot unpack interlaced indices of less than a byte.
    const hasIndices =
      header.format === 'png' && header.isPalette && (!header.isProgressive || header.bitsPerSample === 8);
    const indexed = hasIndices
      ? indicesOf(contents, header.orientation ?? 1)
      : { indices: undefined, palette: [] };
    return { path, data, width, height, greys, white: holdsBytes ? 0xff : 0xffff, ...indexed };
  });
}

/** How many pixels have each value. */
export function tally(values: Uint8Array | Uint16Array): Map<number, number> {
  const counts = new Uint32Array(0x10000);
  for (let pixel = 0; pixel < values.length; pixel++) counts[values[pixel]]++;
  return new Map([...counts.entries()].filter(([, count]) => count > 0));
}

export function turnedPicture(picture: LabelPicture, orientation: number): LabelPicture {
  const { data, greys, indices } = picture;
  return {
    ...picture,
    ...turnedSize(picture, orientation),
    data: new Uint8Array(turned(new Uint32Array(data.buffer), picture, orientation).buffer),
    greys: greys && turned(greys, picture, orientation),
    indices: indices && turned(indices, picture, orientation),
  };
}

/** Whether the first has the shape of the second on its side, and so not its own. */
export function liesOnItsSide(picture: Size, photo: Size): boolean {
  const fits = ({ width, height }: Size) =>
    Math.abs(Math.log((picture.width * height) / (picture.height * width))) < 0.02;
  return fits(turnedSize(photo, 6)) && !fits(photo);
}

/** The mutual information of the picture's values and the photo's colours. */
function agreement(picture: LabelPicture, photo: Photo): number {
  const [side, cells] = [128, 64];
  const pixelAt = ({ width, height }: Size, i: number) =>
    Math.floor(((Math.floor(i / side) + 0.5) * height) / side) * width +
    Math.floor((((i % side) + 0.5) * width) / side);
  const cellOf = ({ data }: ByteImage, at: number) =>
    [0, 1, 2].reduce((cell, c) => 4 * cell + (data[4 * at + c] >> 6), 0);
  const counts = [0, 1, 2].map(() => new Map<number, number>());
  for (let i = 0; i < side * side; i++) {
    const at = pixelAt(picture, i);
    const grey = picture.greys?.[at];
    const value =
      picture.data[4 * at + 3] < 64
        ? -1
        : grey !== undefined && grey < 8
          ? cells + grey
          : cellOf(picture, at);
    const color = cellOf(photo, pixelAt(photo, i));
    [value, color, value * cells + color].forEach((key, k) =>
      counts[k].set(key, (counts[k].get(key) ?? 0) + 1),
    );
  }
  const [values, colors, pairs] = counts.map((map) =>
    [...map.values()].reduce((entropy, count) => entropy - count * Math.log(count / side ** 2), 0),
  );
  return values + colors - pairs;
}

/**
 * Tools that ignore EXIF save labels as the photo's pixels are stored. The picture's shape tells if it is one of those;
 * or else its fitting the photo's colours far better that way.
 */
export function uprightOn(photo: Photo, picture: LabelPicture): LabelPicture {
  if (photo.orientation === 1) return picture;
  const other = turnedPicture(picture, photo.orientation);
  if (swapsSides(photo.orientation) && liesOnItsSide(picture, photo)) return other;
  if (liesOnItsSide(other, photo)) return picture;
  return agreement(other, photo) > 1.5 * agreement(picture, photo) ? other : picture;
}
