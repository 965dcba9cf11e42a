// `applyMask` returns at once and cannot wait for the wasm, so this folder has rules and loops of its own.
import * as check from '../check.js';
import { type Color, color } from '../color.js';
import { HistocutError } from '../error.js';
import type { Matte } from '../matte.js';
import { rgbaImage } from '../rgba.js';
import type { Image, Mask, RgbaImage } from '../types.js';
import { addOutline } from './outline.js';
import { type Picture, addBackground, grown, reframed, visibleBounds } from './picture.js';

export interface FinishOptions {
  /** Trims the picture to the object and its outline. */
  crop?: boolean | undefined;
  /** Pixels to add on every side, after any crop. */
  padding?: number | undefined;
  /** A colour in place of transparency. */
  background?: Color | undefined;
  /** A sticker's border: its width in pixels, alone for white. */
  outline?: number | { width: number; color?: Color | undefined } | undefined;
}

/** With `crop` or `padding`, `x` and `y` say where its top left corner lies in the photo. */
export type FinishedImage = RgbaImage & { x?: number; y?: number };

const maxMargin = 10_000;
const maxPixels = 400e6;

function refuse(message: string): never {
  throw new HistocutError('invalid-input', message);
}

function margin(value: unknown, name: string): number {
  const pixels = check.number(value, name);
  return pixels >= 0 && pixels <= maxMargin
    ? pixels
    : check.refuse(name, value, `from 0 to ${maxMargin} pixels`);
}

function outline(value: unknown, name: string) {
  if (typeof value !== 'object') return { width: margin(value, name), color: undefined };
  return check.fields({ width: margin, color: check.optional(color) })(value, name);
}

/** @internal */
export const finishChecks = () => ({ crop: check.boolean, padding: margin, background: color, outline });

function requireSize(name: string, given: Image, { width, height }: Image, channels: number): void {
  const size = `${width}×${height}`;
  if (given.width !== width || given.height !== height) {
    refuse(`${name} is ${given.width}×${given.height}; it must have the image's size, ${size}`);
  }
  if (given.data.length !== channels * width * height) {
    const each = channels === 1 ? 'one' : channels;
    refuse(
      `${name} has ${given.data.length} values; it must have ${each} for each of ${size} = ${width * height} pixels`,
    );
  }
}

function cutOut(image: Image, cut: Mask | Matte): Picture {
  const { data, width, height } = image;
  const pixels = width * height;
  const channels = data.length / pixels;
  const size = `${width}×${height}`;
  if (width < 1 || height < 1) refuse(`image is ${size}; its width and height must be at least 1`);
  if (![1, 3, 4].includes(channels)) {
    refuse(`image.data has ${data.length} bytes for ${size} pixels; it must have 1, 3 or 4 bytes a pixel`);
  }
  const isMatte = (cut as Partial<Matte> | undefined)?.alpha !== undefined;
  const given = isMatte
    ? check.bytePlane(Infinity)((cut as Matte).image, 'matte.image')
    : check.mask(Infinity)(cut, 'mask');
  requireSize(isMatte ? 'matte.image' : 'mask', given, image, isMatte ? 4 : 1);

  const inside = given.data;
  const words = new Int32Array(pixels);
  if (isMatte) {
    new Uint8Array(words.buffer).set(given.data);
  } else if (channels === 4) {
    new Uint8Array(words.buffer).set(data);
    for (let i = 0; i < pixels; i++) if (inside[i] === 0 || words[i] >>> 24 === 0) words[i] = 0;
  } else {
    const step = channels === 3 ? 1 : 0;
    for (let i = 0, at = 0; i < pixels; i++, at += channels) {
      if (inside[i] !== 0)
        words[i] = data[at] | (data[at + step] << 8) | (data[at + 2 * step] << 16) | (255 << 24);
    }
  }
  return { words, x: 0, y: 0, width, height };
}

/** The object on a transparent background, or a finished picture of it. The background's colours are erased, so that none leak. */
export function applyMask(image: Image, cut: Mask | Matte, options: FinishOptions = {}): FinishedImage {
  check.nothingAfter(arguments, 3);
  const { crop, padding, background, outline } = check.fields(check.allOptional(finishChecks()))(
    options,
    'options',
  );
  let picture = cutOut(check.image(Infinity)(image, 'image'), cut);
  const isFramed = crop || padding !== undefined;
  if (isFramed) {
    const object = crop ? visibleBounds(picture) : picture;
    if (!object) refuse('the mask is empty, so there is no object to crop to');
    const box = grown(object, Math.round(padding ?? 0) + (crop ? Math.ceil(outline?.width ?? 0) : 0));
    if (box.width * box.height > maxPixels) {
      const message = `the picture would be ${box.width}×${box.height}; the limit is ${maxPixels / 1e6} megapixels`;
      throw new HistocutError('too-large', message);
    }
    picture = reframed(picture, box);
  }
  if (outline?.width) addOutline(picture, outline.width, outline.color ?? [255, 255, 255, 255]);
  if (background) addBackground(picture, background);
  const { words, x, y, width, height } = picture;
  return Object.assign(rgbaImage(words, width, height), isFramed && { x, y });
}
