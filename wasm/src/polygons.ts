import { limits } from '#limits';
import * as check from './check.js';
import type { DecodedMask } from './coco-rle.js';
import { call } from './runtime/call.js';
import type { Controls, Mask } from './types.js';

/** A closed path through the corners of pixels. The first point is not repeated at the end. */
export type Ring = [x: number, y: number][];

/** On screen `outer` runs clockwise and holes anticlockwise, so both fill rules give the same area. */
export interface Polygon {
  outer: Ring;
  holes: Ring[];
}

export interface PolygonOptions extends Controls {
  /** How far, in pixels, a ring may stray from the pixels' edges. @default 0 */
  tolerance?: number | undefined;
}

const traceRequest = (mask: Mask, options: unknown) => ({
  ...check.options(options, { tolerance: check.number }),
  mask: check.mask(limits.mask.pixels)(mask, 'mask'),
});

/** A polygon for each 4-connected piece of the object. Rings never cross, and none is lost. */
export async function toPolygons(mask: Mask, options?: PolygonOptions): Promise<Polygon[]> {
  check.nothingAfter(arguments, 2);
  const flat = await call<Int32Array>('mask', 'toPolygons', traceRequest(mask, options));
  let at = 0;
  function readList<T>(readItem: () => T): T[] {
    const items = new Array<T>(flat[at++]);
    for (let i = 0; i < items.length; i++) items[i] = readItem();
    return items;
  }
  const readPoint = (): Ring[number] => [flat[at++], flat[at++]];
  const readRing = () => readList(readPoint);
  return readList(() => ({ outer: readRing(), holes: readList(readRing) }));
}

/** The same as COCO's lists of x and y in turn. A bridge of no width joins each hole to its outer ring. */
export async function toCocoPolygons(mask: Mask, options?: PolygonOptions): Promise<number[][]> {
  check.nothingAfter(arguments, 2);
  const flat = await call<Float64Array>('mask', 'toCocoPolygons', traceRequest(mask, options));
  const polygons = [];
  for (let at = 0; at < flat.length; at += flat[at] + 1)
    polygons.push(Array.from(flat.subarray(at + 1, at + 1 + flat[at])));
  return polygons;
}

/** COCO's list of x and y in turn, or a list of `[x, y]`. */
export type AnyRing = readonly number[] | readonly (readonly number[])[];

function coordinatesOf(ring: unknown, name: string): Float64Array {
  const isFlat = Array.isArray(ring) && typeof ring[0] === 'number';
  const numbers = isFlat ? check.list(check.number)(ring, name) : check.list(check.point)(ring, name).flat();
  return numbers.length % 2
    ? check.refuse(name, ring, 'an x and a y for each point')
    : Float64Array.from(numbers);
}

function ringsOf(polygon: unknown, name: string): Float64Array[] {
  if (Array.isArray(polygon)) return [coordinatesOf(polygon, name)];
  const { outer, holes = [] } = check.object(polygon, name, '{ outer, holes }, or a list of coordinates');
  return [coordinatesOf(outer, `${name}.outer`), ...check.list(coordinatesOf)(holes, `${name}.holes`)];
}

/** The pixels whose centres lie in any of the polygons, which may be those of `toPolygons` or of COCO. */
export async function fromPolygons(
  polygons: readonly (AnyRing | { outer: AnyRing; holes?: readonly AnyRing[] })[],
  size: { readonly width: number; readonly height: number },
  options?: Controls,
): Promise<DecodedMask> {
  check.nothingAfter(arguments, 3);
  const { width, height } = check.object(size, 'size', '{ width, height }');
  return call('mask', 'fromPolygons', {
    ...check.options(options),
    shapes: check.list(ringsOf)(polygons, 'polygons'),
    width: check.integer(width, 'size.width'),
    height: check.integer(height, 'size.height'),
  });
}

/** Only finite numbers pass, so the path is safe to put in markup. */
function subpath(ring: unknown, name: string): string {
  if (!Array.isArray(ring) || ring.length < 3)
    return check.refuse(name, ring, 'at least three [x, y] points');
  const steps: string[] = [];
  let lastX = NaN;
  let lastY = NaN;
  for (const point of ring as unknown[]) {
    if (
      !Array.isArray(point) ||
      point.length !== 2 ||
      !Number.isFinite(point[0]) ||
      !Number.isFinite(point[1])
    ) {
      check.refuse(`${name}[${steps.length}]`, point, '[x, y], both finite');
    }
    const [x, y] = point as Ring[number];
    steps.push(y === lastY ? `H${x}` : x === lastX ? `V${y}` : `${steps.length > 0 ? 'L' : 'M'}${x} ${y}`);
    lastX = x;
    lastY = y;
  }
  return `${steps.join('')}Z`;
}

function polygonPath(polygon: unknown, name: string): string {
  if (typeof polygon !== 'object' || !polygon || !('outer' in polygon && 'holes' in polygon)) {
    return check.refuse(name, polygon, '{ outer, holes }');
  }
  return (
    subpath(polygon.outer, `${name}.outer`) + check.list(subpath)(polygon.holes, `${name}.holes`).join('')
  );
}

/** The `d` of an SVG `<path>`, which `Path2D` reads too. */
export function toSvgPath(polygons: readonly Polygon[]): string {
  check.nothingAfter(arguments, 1);
  return check.list(polygonPath)(polygons, 'polygons').join('');
}
