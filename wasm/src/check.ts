// Checks of shape and type. Each returns its value in the form that wasm/bridge reads, without copying any
// typed array. The rules about values are the core's.
import { limits } from '#limits';
import { type ByteImage, type DeepImage, spread, usedRange } from './deep.js';
import { HistocutError } from './error.js';
import type { Bytes, Controls } from './types.js';

export type Check<T> = (value: unknown, name: string) => T;
type Shape = Record<string, Check<unknown>>;
type Checked<S extends Shape> = { [Key in keyof S]: ReturnType<S[Key]> };

/** The class of a built-in object. Unlike `instanceof`, it holds across frames and test sandboxes. */
export function kindOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice('[object '.length, -1);
}

function describe(value: unknown): string {
  if (typeof value === 'string') return `'${value.length > 40 ? `${value.slice(0, 40)}…` : value}'`;
  if (typeof value === 'bigint') return `${value}n`;
  if (Array.isArray(value)) return `an Array of length ${value.length}`;
  if (Object(value) !== value) return String(value);
  const kind = kindOf(value);
  return `${/^[AEIO]/.test(kind) ? 'an' : 'a'} ${kind}`;
}

export function refuse(name: string, value: unknown, expected: string): never {
  throw new HistocutError('invalid-input', `${name} is ${describe(value)}; it must be ${expected}`);
}

function rule<T>(expected: string, holds: (value: unknown) => boolean): Check<T> {
  return (value, name) => (holds(value) ? (value as T) : refuse(name, value, expected));
}

export const number = rule<number>('a number', (value) => typeof value === 'number');
export const integer = rule<number>(
  'a 32-bit integer',
  (value) => typeof value === 'number' && value === (value | 0),
);
export const unsigned = rule<number>(
  'a whole number below 2^32',
  (value) => typeof value === 'number' && value === value >>> 0,
);
export const callback = rule<(...values: unknown[]) => void>(
  'a function',
  (value) => typeof value === 'function',
);
export const boolean = rule<boolean>('true or false', (value) => typeof value === 'boolean');
export const string = rule<string>('a string', (value) => typeof value === 'string');

export function oneOf<const Name extends string>(...names: Name[]): Check<Name> {
  return rule(`one of '${names.join("', '")}'`, (value) => names.includes(value as Name));
}

/** @param kinds The names of the classes that will do. */
export function typedArray<T>(...kinds: string[]): Check<T> {
  return rule(`a ${kinds.join(' or ')}`, (value) => kinds.includes(kindOf(value)));
}

export const bytes = typedArray<Bytes>('Uint8Array', 'Uint8ClampedArray');

export function optional<T>(check: Check<T>): Check<T | undefined> {
  return (value, name) => (value === undefined ? undefined : check(value, name));
}

export function allOptional<S extends Shape>(shape: S) {
  const entries = Object.entries(shape).map(([key, check]) => [key, optional(check)]);
  return Object.fromEntries(entries) as { [Key in keyof S]: Check<ReturnType<S[Key]> | undefined> };
}

export function list<T>(check: Check<T>): Check<T[]> {
  return (value, name) =>
    Array.isArray(value)
      ? Array.from(value, (item, index) => check(item, `${name}[${index}]`))
      : refuse(name, value, 'an array');
}

export function object(value: unknown, name: string, expected: string): Record<string, unknown> {
  const isObject = typeof value === 'object' && value && !Array.isArray(value) && !ArrayBuffer.isView(value);
  return isObject && kindOf(value) !== 'Promise'
    ? (value as Record<string, unknown>)
    : refuse(name, value, expected);
}

function checkFields<S extends Shape>(given: Record<string, unknown>, prefix: string, shape: S): Checked<S> {
  const known = Object.keys(shape);
  const unknown = Object.keys(given).find((key) => !known.includes(key));
  if (unknown !== undefined) {
    const message = `${prefix}${unknown} is not an option; the options are ${known.join(', ')}`;
    throw new HistocutError('invalid-input', message);
  }
  const entries = Object.entries(shape).map(([key, check]) => [key, check(given[key], prefix + key)]);
  return Object.fromEntries(entries) as Checked<S>;
}

/** An object with these fields and no others. */
export function fields<S extends Shape>(shape: S): Check<Checked<S>> {
  const expected = `{ ${Object.keys(shape).join(', ')} }`;
  return (value, name) => checkFields(object(value, name, expected), `${name}.`, shape);
}

const controls = {
  signal: rule<AbortSignal>(
    'an AbortSignal',
    (value) => typeof (value as AbortSignal | null)?.aborted === 'boolean',
  ),
  onProgress: callback,
  threads: rule<number>(
    `a whole number from 1 to ${limits.threads.most}`,
    (value) => Number.isInteger(value) && Number(value) >= 1 && Number(value) <= limits.threads.most,
  ),
};

/** A function's last argument. It, and any of its fields, may be left out. `Controls` are always allowed. */
export function options<S extends Shape>(value: unknown = {}, shape?: S): Partial<Checked<S>> & Controls {
  const optionalShape = allOptional<Shape>({ ...shape, ...controls });
  return checkFields(object(value, 'options', 'an object'), '', optionalShape) as Partial<Checked<S>>;
}

/** An object with a size and an array called `key`, which becomes `data`. Other fields are ignored. */
export function plane<T>(array: Check<T>, maxPixels: number, key = 'data') {
  return (value: unknown, name: string): { data: T; width: number; height: number } => {
    const given = object(value, name, `{ ${key}, width, height }`);
    const width = number(given.width, `${name}.width`);
    const height = number(given.height, `${name}.height`);
    if (width > 0 && width * height > maxPixels) {
      const message = `${name} is ${width}×${height}; the limit is ${maxPixels / 1e6} megapixels`;
      throw new HistocutError('too-large', message);
    }
    return {
      data: array(given[key], `${name}.${key}`),
      width: integer(width, `${name}.width`),
      height: integer(height, `${name}.height`),
    };
  };
}

export const bytePlane = (maxPixels: number, key?: string): Check<ByteImage> => plane(bytes, maxPixels, key);
export const mask = (maxPixels: number) => bytePlane(maxPixels, 'mask');

const samples = typedArray<Bytes | DeepImage['data']>(
  'Uint8Array',
  'Uint8ClampedArray',
  'Uint16Array',
  'Float32Array',
);

/** Images by name, as bytes. Deep ones share one range, so that equal values stay equal. */
export function images<Name extends string>(
  maxPixels: number,
  given: Record<Name, unknown>,
): Record<Name, ByteImage> {
  const all = Object.entries(given).map(
    ([name, value]) => [name, plane(samples, maxPixels)(value, name)] as const,
  );
  const deep = all.filter(([, { data }]) => data.BYTES_PER_ELEMENT > 1) as [string, DeepImage][];
  for (const [name, { data, width, height }] of deep) {
    if (width < 1 || ![1, 3, 4].includes(data.length / (width * height))) {
      const message = `${name}.data has ${data.length} values for ${width}×${height} pixels; it must have 1, 3 or 4 a pixel`;
      throw new HistocutError('invalid-input', message);
    }
  }
  const range = deep.length > 0 && usedRange(deep.map(([, image]) => image));
  const spreadOut = range
    ? deep.map(([name, image]) => [name, { ...image, data: spread(image, range) }] as const)
    : [];
  return Object.fromEntries([...all, ...spreadOut]) as Record<Name, ByteImage>;
}

export function image(maxPixels: number): Check<ByteImage> {
  return (value, name) => images(maxPixels, { [name]: value })[name];
}

/** A plane, or just its bytes, which then have the size of `image`. */
export function orBytes(plane: Check<ByteImage>, image: Omit<ByteImage, 'data'>): Check<ByteImage> {
  return (value, name) =>
    ArrayBuffer.isView(value)
      ? { data: bytes(value, name), width: image?.width, height: image?.height }
      : plane(value, name);
}

/** Refuses options that follow a function's last argument. The index that `map` passes is let through. */
export function nothingAfter(given: IArguments, count: number): void {
  const extra = given[count] as object | undefined;
  if (kindOf(extra) !== 'Object' || Object.keys(extra as object).length === 0) return;
  const message = `{ ${Object.keys(extra as object).join(', ')} } is argument ${count + 1}, but the last is argument ${count}; options go in one object`;
  throw new HistocutError('invalid-input', message);
}

const sides = { x: number, y: number, width: number, height: number };
export const box = fields(sides);
export const labelledBox = fields({ label: integer, ...sides });

export const point = rule<number[]>(
  '[x, y]',
  (value) =>
    Array.isArray(value) &&
    value.length === 2 &&
    typeof value[0] === 'number' &&
    typeof value[1] === 'number',
);
export const stroke = fields({
  label: integer,
  radius: number,
  points: (value, name) => Float64Array.from(list(point)(value, name).flat()),
});
