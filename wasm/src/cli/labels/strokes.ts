// Finds the strokes in a picture that was painted in an editor.
import type { ByteImage as Image } from '../../deep.js';
import { invalid } from '../command.js';
import type { Color } from '../pictures.js';
import type { LabelPicture } from './picture.js';

/** What a pixel looks like where nothing is painted. */
type Canvas = (pixel: number) => Color;

/** Colours nearer than this in every channel are the same paint, as JPEG leaves it. */
const tolerance = 48;
const maxBrushes = 64;

const colorAt = ({ data }: Image, pixel: number): Color => [
  data[4 * pixel],
  data[4 * pixel + 1],
  data[4 * pixel + 2],
];
const isOpaque = ({ data }: Image, pixel: number) => data[4 * pixel + 3] >= 128;

export const colorDistance = (a: Color, b: Color) =>
  Math.max(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1]), Math.abs(a[2] - b[2]));

export const isSamePaint = (a: Color, b: Color) => colorDistance(a, b) <= tolerance;

/** A stroke may have any opacity. Its soft edge has less than half that of the pixel beside it. */
function isInked({ data, width }: Image, pixel: number): boolean {
  const alpha = data[4 * pixel + 3];
  if (alpha < 16 || alpha >= 128) return alpha >= 128;
  return [1, -1, width, -width].every((step) => !(data[4 * (pixel + step) + 3] > 2 * alpha));
}

/** The photo, white or black: whichever most pixels match. A transparent layer has no canvas. */
function findCanvas(layer: Image, photo: Image): { canvas?: Canvas; isLossy: boolean } {
  const pixels = layer.width * layer.height;
  const samples = Array.from({ length: Math.min(pixels, 20_000) }, (_, i) => (i * 104_729) % pixels);
  const visible = samples.filter((pixel) => isOpaque(photo, pixel));
  const opaque = visible.filter((pixel) => isInked(layer, pixel));
  const matches = (canvas: Canvas, within: number) =>
    opaque.filter((pixel) => colorDistance(colorAt(layer, pixel), canvas(pixel)) <= within).length;
  const canvases: Canvas[] = [() => [255, 255, 255], () => [0, 0, 0], (pixel) => colorAt(photo, pixel)];
  const scores = canvases.map((canvas) => matches(canvas, tolerance / 3));
  const best = Math.max(...scores);
  if (visible.length - opaque.length >= best) return { isLossy: false };
  const canvas = canvases[scores.indexOf(best)];
  return { canvas, isLossy: matches(canvas, 0) < 0.99 * best };
}

function showsCanvas(layer: Image, pixel: number, canvas: Canvas, isLossy: boolean): boolean {
  const under = canvas(pixel);
  const excess = colorDistance(colorAt(layer, pixel), under) - tolerance;
  if (excess <= 0 || !isLossy) return excess <= 0;
  // JPEG smears colour across the photo's own edges.
  const steps = [1, 2, layer.width, 2 * layer.width].flatMap((step) => [step, -step]);
  return steps.some((step) => colorDistance(canvas(pixel + step), under) >= 2 * excess);
}

/** The commonest colour among some pixels, to 16 levels a channel, and how many have it. */
function commonest(layer: Image, pixels: number[]): { color: Color; count: number } {
  const cellOf = (pixel: number) =>
    colorAt(layer, pixel).reduce((cell, value) => 16 * cell + (value >> 4), 0);
  const counts = new Uint32Array(16 ** 3);
  for (const pixel of pixels) counts[cellOf(pixel)]++;
  const count = Math.max(...counts);
  const cell = counts.indexOf(count);
  const members = pixels.filter((pixel) => cellOf(pixel) === cell);
  const mean = (channel: number) =>
    members.reduce((sum, pixel) => sum + layer.data[4 * pixel + channel], 0) / count;
  return { color: [0, 1, 2].map((channel) => Math.round(mean(channel))) as Color, count };
}

/** Whether `color` is `brush` laid over `under` at some opacity. */
function isBlend(color: Color, brush: Color, under: Color): boolean {
  const along = (point: Color) =>
    point.reduce((sum, value, c) => sum + (value - under[c]) * (brush[c] - under[c]), 0);
  const opacity = along(color) / along(brush);
  const blend = under.map((value, c) => value + opacity * (brush[c] - value)) as Color;
  return opacity > 0 && colorDistance(color, blend) <= tolerance;
}

/** Clears from `pending` a brush's strokes, their soft edges, and the two pixels of fringe that JPEG adds. */
function clearStrokes(
  layer: Image,
  pending: Uint8Array,
  solid: number[],
  isEdge: (pixel: number) => boolean,
) {
  const { width } = layer;
  const queue = [...solid];
  for (const pixel of solid) pending[pixel] = 0;
  for (const pixel of queue) {
    const x = pixel % width;
    for (let dy = -2; dy <= 2; dy++) {
      for (let dx = Math.max(-2, -x); dx <= Math.min(2, width - 1 - x); dx++) {
        const near = pixel + dy * width + dx;
        if (!pending[near]) continue;
        pending[near] = 0;
        if (isEdge(near)) queue.push(near);
      }
    }
  }
}

/** Label k of `marks` was painted in `brushes[k - 1]`. */
export function findStrokes(layer: LabelPicture, photo: Image): { marks: Uint8Array; brushes: Color[] } {
  const { canvas, isLossy } = findCanvas(layer, photo);
  const marks = new Uint8Array(layer.width * layer.height);
  const pending = new Uint8Array(marks.length);
  const painted: number[] = [];
  for (let pixel = 0; pixel < marks.length; pixel++) {
    if (!isInked(layer, pixel) || (canvas && showsCanvas(layer, pixel, canvas, isLossy))) continue;
    pending[pixel] = 1;
    painted.push(pixel);
  }

  const brushes: Color[] = [];
  for (let rest = painted; rest.length > 0; rest = rest.filter((pixel) => pending[pixel])) {
    const { color, count } = commonest(layer, rest);
    // Compression leaves specks that nobody painted.
    if (isLossy && count < 8) break;
    if (brushes.push(color) > maxBrushes) {
      throw invalid(
        `${layer.path} has more than ${maxBrushes} colours; marks are strokes of a few solid ones`,
      );
    }
    const solid = painted.filter((pixel) => {
      const given = colorAt(layer, pixel);
      const distance = colorDistance(given, color);
      return (
        distance <= tolerance && (!marks[pixel] || distance < colorDistance(given, brushes[marks[pixel] - 1]))
      );
    });
    for (const pixel of solid) marks[pixel] = brushes.length;
    clearStrokes(
      layer,
      pending,
      solid,
      (pixel) => !!canvas && isBlend(colorAt(layer, pixel), color, canvas(pixel)),
    );
  }
  return { marks, brushes };
}
