// What a picture means as a mask: by its alpha, its greys, its class numbers or its colours.
import type { Prior } from '../../index.js';
import { invalid } from '../command.js';
import type { Photo } from '../photo.js';
import { type LabelPicture, liesOnItsSide, readLabelPicture, tally, uprightOn } from './picture.js';

/** PASCAL VOC draws a rim of 255 around its objects, which is neither object nor background. */
const undecided = 127;

function unclear({ path }: LabelPicture, why: string): never {
  throw invalid(
    `${path} ${why}. Give a mask that is white on black, or a cut-out on a transparent background`,
  );
}

function planeOf({ width, height }: LabelPicture, valueOf: (pixel: number) => number): Uint8Array {
  const plane = new Uint8Array(width * height);
  for (let pixel = 0; pixel < plane.length; pixel++) plane[pixel] = valueOf(pixel);
  return plane;
}

/** Undefined if too little is transparent for that to be the meaning. */
function fromAlpha(picture: LabelPicture): Uint8Array | undefined {
  const alpha = planeOf(picture, (pixel) => picture.data[4 * pixel + 3]);
  const most = Math.max(...tally(alpha).keys());
  const visible = alpha.reduce((count, value) => count + Number(2 * value >= most), 0);
  if (visible > 0.99 * alpha.length) return undefined;
  // A mask with a transparent margin is mostly opaque, and much of that is black.
  const isBlack = (at: number) =>
    (picture.greys?.[at] ?? picture.data[4 * at] | picture.data[4 * at + 1] | picture.data[4 * at + 2]) === 0;
  const black = alpha.reduce((count, value, i) => count + Number(2 * value >= most && isBlack(i)), 0);
  if (2 * visible > alpha.length && 4 * black > visible && black < visible)
    unclear(picture, 'is partly transparent and largely black, so either could be the background');
  return alpha.map((value) => (255 * value) / most);
}

/** Whether white is a rim between the classes and the background, and not an object. */
function isRim(numbers: Uint8Array | Uint16Array, white: number): boolean {
  const kindOf = (value: number) => (value === 0 ? 1 : value === white ? 4 : 2);
  const borders = new Uint32Array(7);
  for (let i = 1; i < numbers.length; i++) borders[kindOf(numbers[i]) | kindOf(numbers[i - 1])]++;
  return 2 * borders[2 | 4] > borders[1 | 4];
}

/**
 * Classes beside white are small numbers in flat regions, unlike noise. Without white they are very small, or unlike the peak
 * of a soft mask they lie right beside the background.
 */
function holdsClasses(numbers: Uint8Array | Uint16Array, used: number[], white: number): boolean {
  const top = used.findLast((value) => value < white) ?? 0;
  if (!used.includes(white))
    return (
      top < 32 ||
      (2 * top < white &&
        numbers.some((value, i) => value === top && [numbers[i - 1], numbers[i + 1]].includes(used[0])))
    );
  const small = numbers.filter((value) => value > 0 && value < white).length;
  const flat = numbers.filter((value, i) => value > 0 && value < white && value === numbers[i + 1]).length;
  return 4 * top < white && flat > 0.7 * small;
}

function fromNumbers(picture: LabelPicture, numbers: Uint8Array | Uint16Array, white: number): Uint8Array {
  const used = [...tally(numbers).keys()];
  const [lowest, highest] = [used[0], used[used.length - 1]];
  const isClasses = holdsClasses(numbers, used, white);
  if (isClasses && lowest > 0 && (used.length > 2 || highest === white))
    unclear(picture, `has the numbers ${used.slice(0, 8).join(', ')}, and no 0 for the background`);
  if (used.length === 2) return planeOf(picture, (pixel) => (numbers[pixel] === highest ? 255 : 0));
  if (!isClasses)
    return planeOf(picture, (pixel) => (255 * numbers[pixel]) / (2 * highest < white ? highest : white));
  const ofWhite = isRim(numbers, white) ? undecided : 255;
  return planeOf(picture, (pixel) => (numbers[pixel] === white ? ofWhite : numbers[pixel] && 255));
}

/** All objects of a few flat colours, on black or else on white. */
function fromColors(picture: LabelPicture): Uint8Array {
  const { data, indices } = picture;
  const cells = new Uint16Array(data.length / 4).map(
    (_, i) => ((data[4 * i] >> 5) << 6) | ((data[4 * i + 1] >> 5) << 3) | (data[4 * i + 2] >> 5),
  );
  const counts = tally(cells);
  const canvas = [0, 0o777].find((cell) => (counts.get(cell) ?? 0) > cells.length / 100);
  if (canvas === undefined) unclear(picture, 'is in colour, and has no black or white background');
  const contrast = planeOf(picture, (i) =>
    canvas === 0
      ? Math.max(data[4 * i], data[4 * i + 1], data[4 * i + 2])
      : 255 - Math.min(data[4 * i], data[4 * i + 1], data[4 * i + 2]),
  );
  const painted = cells.length - (counts.get(canvas) ?? 0);
  const flat = cells.reduce(
    (count, cell, i) => count + Number(cell !== canvas && contrast[i] === contrast[i + 1]),
    0,
  );
  if (flat < painted / 2) unclear(picture, 'looks like a photo');
  const hasRim = !!indices && isRim(indices, 255);
  return contrast.map((value, i) =>
    indices?.[i] === 255 && hasRim ? undecided : value >= 48 && data[4 * i + 3] > 0 ? 255 : 0,
  );
}

function maskIn(picture: LabelPicture): Uint8Array {
  const { greys, indices, white } = picture;
  const varies = (values: Uint8Array | Uint16Array) => values.some((value) => value !== values[0]);
  let mask = fromAlpha(picture);
  if (!greys) mask ??= fromColors(picture);
  else if (varies(greys)) mask ??= fromNumbers(picture, greys, white);
  else if (indices && varies(indices)) mask ??= fromNumbers(picture, indices, 255);
  return mask && varies(mask) ? mask : unclear(picture, 'is blank');
}

export async function readPrior(path: string, photo: Photo): Promise<Prior> {
  const picture = uprightOn(photo, await readLabelPicture(path));
  const { width, height } = picture;
  if (liesOnItsSide(picture, photo))
    throw invalid(
      `${path} is ${width}×${height}, but the photo is ${photo.width}×${photo.height}; turn it to match`,
    );
  return { data: maskIn(picture), width, height };
}
