// YOLO's text: a line for each object, with its class and then fractions of the upright photo.
import { boxAround, cornersOf } from '../box.js';
import { invalid } from '../command.js';
import type { Size } from '../orientation.js';
import { readText } from '../text.js';
import { type Shape, type Sheet, pairsOf } from './shapes.js';

/** Boxes may reach a little beyond the photo. */
const largestFraction = 1.5;

const linesOf = (path: string) =>
  readText(path)
    .split(/\r\n?|\n/)
    .map((line) => line.trim());

/** A name on each line, for class 0 and up. */
export function readClasses(path: string): string[] {
  const names = linesOf(path);
  while (names.at(-1) === '') names.pop();
  if (names.includes(''))
    throw invalid(`${path}, line ${names.indexOf('') + 1}, is blank; each line must name a class`);
  return names.map((name) => name.normalize());
}

export function readYolo(path: string, { width, height }: Size, classes: string[] | undefined): Sheet {
  const shapes = linesOf(path).flatMap((line, index): Shape[] => {
    if (!line) return [];
    const refuse = (rule: string) =>
      invalid(`${path}, line ${index + 1}, is '${line.slice(0, 60)}'; ${rule}`);
    const [number, ...values] = line.split(/\s+/).map(Number);
    // A detector may add its confidence.
    const fractions = values.slice(0, values.length & ~1);
    if (!Number.isInteger(number) || number < 0 || fractions.length < 4 || !values.every(Number.isFinite))
      throw refuse('it must be a class number and then a centre and a size, or the points of a polygon');
    if (fractions.some((value) => Math.abs(value) > largestFraction))
      throw refuse('YOLO gives fractions of the photo, and not pixels');
    const label = classes ? classes[number] : String(number);
    if (!label) throw refuse(`--classes names only ${classes?.length} classes`);
    const points = pairsOf(fractions).map(([x, y]) => [x * width, y * height]);
    if (points.length > 2) return [{ label, kind: 'polygon', pieces: [points] }];
    const [[x, y], [across, down]] = points;
    return [
      { label, kind: 'rectangle', pieces: [[-0.5, 0.5].map((side) => [x + side * across, y + side * down])] },
    ];
  });
  return { shapes, stated: { width, height } };
}

/** One ring that visits another piece and returns by the same short way. */
function bridged(ring: number[][], piece: number[][]): number[][] {
  let [least, from, to] = [Infinity, 0, 0];
  ring.forEach(([x, y], i) => {
    piece.forEach(([u, v], k) => {
      const square = (x - u) ** 2 + (y - v) ** 2;
      if (square < least) [least, from, to] = [square, i, k];
    });
  });
  return [...ring.slice(0, from + 1), ...piece.slice(to), ...piece.slice(0, to + 1), ...ring.slice(from)];
}

export function yoloText(shapes: Shape[], { width, height }: Size, classes: string[] | undefined): string {
  const fraction = (value: number) => Number(Math.min(Math.max(value, 0), 1).toFixed(6));
  const lines = shapes.map(({ label, kind, pieces }) => {
    if (kind !== 'polygon' && kind !== 'rectangle')
      throw invalid(`it has a ${kind} of '${label}', and YOLO holds only polygons`);
    const [[left, top], [right, bottom]] = cornersOf(boxAround(pieces[0]));
    const ring =
      kind === 'polygon'
        ? pieces.reduce(bridged)
        : [
            [left, top],
            [right, top],
            [right, bottom],
            [left, bottom],
          ];
    if (ring.length < 3) throw invalid(`it has a polygon of '${label}' with fewer than three points`);
    const number = classes ? classes.indexOf(label.normalize()) : /^\d+$/.test(label) ? Number(label) : -1;
    if (number < 0)
      throw invalid(
        `YOLO needs a number for '${label}': give --classes a file with that name on one of its lines`,
      );
    const points = ring.flatMap(([x, y]) => [fraction(x / width), fraction(y / height)]);
    return `${number} ${points.join(' ')}\n`;
  });
  return lines.join('');
}
