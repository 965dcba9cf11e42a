// What a picture means as scribbles: class numbers that a program saved, or strokes that were painted.
import { invalid } from '../command.js';
import { type Size, turnedSize } from '../orientation.js';
import { type Photo, type PhotoHeader, readHeader } from '../photo.js';
import type { Color } from '../pictures.js';
import { type LabelPicture, readLabelPicture, tally, uprightOn } from './picture.js';
import { findStrokes, isSamePaint } from './strokes.js';

/** A grey has only a number, paint has only a colour, and an entry of a palette has both. */
export interface Class {
  number?: number;
  color?: Color;
}

export interface Scribbles {
  /** A byte a pixel: 0 unmarked, or k for `classes[k - 1]`. */
  marks: Uint8Array;
  classes: Class[];
}

/** More greys than this may be the soft edges of a brush. */
const mostGreys = 16;

function numbered(
  { path, data }: LabelPicture,
  values: Uint8Array | Uint16Array,
  canvas: number,
  palette?: Color[],
): Scribbles {
  const visible = values.map((value, pixel) => (data[4 * pixel + 3] === 0 ? canvas : value));
  const numbers = [...tally(visible).keys()].filter((number) => number !== canvas);
  if (numbers.length > 255)
    throw invalid(`${path} has ${numbers.length} different numbers; the limit is 255`);
  const labelOf = new Uint8Array(0x10000);
  numbers.forEach((number, index) => (labelOf[number] = index + 1));
  const marks = new Uint8Array(values.length).map((_, pixel) => labelOf[visible[pixel]]);
  return { marks, classes: numbers.map((number) => ({ number, color: palette?.[number] })) };
}

const commonest = (counts: Map<number, number>) => [...counts].reduce((a, b) => (b[1] > a[1] ? b : a))[0];

/** Whether most greys fill regions of their own, unlike the shades at the edge of a brush. */
function isHardEdged(greys: Uint16Array, width: number, counts: Map<number, number>): boolean {
  const flat = tally(
    greys.filter((grey, i) => [1, -1, width, -width].filter((step) => greys[i + step] === grey).length > 1),
  );
  return (
    [...counts].filter(([grey, count]) => (flat.get(grey) ?? 0) > 0.75 * count).length > 0.75 * counts.size
  );
}

/** Numbers lie on a canvas of 0, or on one of 255, where 0 is a class like any other. */
function fromGreys(picture: LabelPicture): Scribbles | undefined {
  const { greys, white, data } = picture;
  if (!greys) return undefined;
  const counts = tally(greys);
  const canvas = [255, white].includes(commonest(counts)) ? commonest(counts) : 0;
  const isDark = [...counts.keys()].every((grey) => grey === canvas || 2 * grey < white);
  const isOpaque = greys.every((_, pixel) => data[4 * pixel + 3] === 255);
  const isNumbers = isOpaque
    ? isDark ||
      (commonest(counts) === canvas &&
        (counts.size <= mostGreys || isHardEdged(greys, picture.width, counts)))
    : isDark && counts.size > 2;
  return isNumbers ? numbered(picture, greys, canvas) : undefined;
}

/** A palette that an editor has made to save space has its canvas anywhere, or shades of one paint. */
function fromIndices(picture: LabelPicture): Scribbles | undefined {
  const { indices, palette } = picture;
  if (!indices) return undefined;
  const counts = tally(indices);
  const colors = [...counts.keys()].map((index) => palette[index]);
  const hasShades = colors.some((color, i) => colors.slice(0, i).some((other) => isSamePaint(color, other)));
  const canvas = commonest(counts);
  // A tool with classes lists them all, used or not.
  const isClasses =
    canvas % 255 === 0 && (!hasShades || (counts.size <= mostGreys && palette.length > 2 * mostGreys));
  return isClasses ? numbered(picture, indices, canvas, palette) : undefined;
}

function requireFit(path: string, { width, height }: Size, photo: Size): void {
  if (width !== photo.width || height !== photo.height)
    throw invalid(`${path} is ${width}×${height}, but the photo is ${photo.width}×${photo.height}`);
}

/** Checks the size, without reading any pixels. */
export async function inspectScribbles(path: string, photo: PhotoHeader): Promise<void> {
  const header = await readHeader(path);
  requireFit(path, header.width !== photo.width ? turnedSize(header, photo.orientation) : header, photo);
}

/** @param isPainted Take greys for paint too, and never for numbers. */
export async function readScribbles(path: string, photo: Photo, isPainted = false): Promise<Scribbles> {
  const picture = uprightOn(photo, await readLabelPicture(path));
  requireFit(path, picture, photo);
  const greys = isPainted ? undefined : fromGreys(picture);
  const numbers = greys?.classes.length ? greys : (fromIndices(picture) ?? greys);
  if (numbers) return numbers;
  const { marks, brushes } = findStrokes(picture, photo);
  if (brushes.length === 0)
    throw invalid(`${path} has no strokes that stand out from what they cover; paint with a solid brush`);
  return { marks, classes: brushes.map((color) => ({ color })) };
}

/** Palettes that disagree were made to save space, and their indices mean nothing. */
export function palettesDisagree(classes: Class[]): boolean {
  const entries = classes.filter(({ number, color }) => number !== undefined && color) as Required<Class>[];
  return entries.some((a) =>
    entries.some((b) =>
      a.number === b.number ? !isSamePaint(a.color, b.color) : String(a.color) === String(b.color),
    ),
  );
}

/** Gives each paint of a batch one number: that of a palette's entry of its colour, or else the next free, in order of colour. */
export function numberPaints(classes: Class[]): Required<Class>[] {
  const known = classes.filter(
    (given): given is Required<Class> => given.number !== undefined && !!given.color,
  );
  let last = classes.reduce((most, { number = 0 }) => Math.max(most, number), 0);
  const paints = classes.flatMap(({ number, color }) => (number === undefined && color ? [color] : []));
  const order = (color: Color) => color.reduce((sum, value) => 4 * sum + Math.round(value / 85), 0);
  for (const color of paints.sort((a, b) => order(b) - order(a) || String(a).localeCompare(String(b)))) {
    if (!known.some((other) => isSamePaint(color, other.color))) known.push({ number: ++last, color });
  }
  return known;
}
