// EXIF's eight orientations, each of which says how stored pixels are turned upright.

export interface Size {
  width: number;
  height: number;
}

export const swapsSides = (orientation: number) => orientation > 4;
export const isMirrored = (orientation: number) => [2, 4, 5, 7].includes(orientation);
export const inverseOf = (orientation: number) =>
  orientation === 6 || orientation === 8 ? 14 - orientation : orientation;

export const turnedSize = ({ width, height }: Size, orientation: number): Size =>
  swapsSides(orientation) ? { width: height, height: width } : { width, height };

export function turnedPoint([x, y]: number[], stored: Size, orientation: number): number[] {
  const across = [2, 3, 7, 8].includes(orientation) ? stored.width - x : x;
  const down = [3, 4, 6, 7].includes(orientation) ? stored.height - y : y;
  return swapsSides(orientation) ? [down, across] : [across, down];
}

/** A plane of one value a pixel, turned. */
export function turned<Values extends Uint8Array | Uint16Array | Uint32Array>(
  values: Values,
  stored: Size,
  orientation: number,
): Values {
  if (orientation === 1) return values;
  const { width } = turnedSize(stored, orientation);
  const [first, right, below] = [
    [0.5, 0.5],
    [1.5, 0.5],
    [0.5, 1.5],
  ].map((centre) => {
    const [x, y] = turnedPoint(centre, stored, orientation);
    return Math.floor(y) * width + Math.floor(x);
  });
  const result = values.slice() as Values;
  for (let y = 0, from = 0; y < stored.height; y++) {
    for (let x = 0, to = first + y * (below - first); x < stored.width; x++, to += right - first)
      result[to] = values[from++];
  }
  return result;
}
