/** A Node `Buffer` is one too. */
export type Bytes = Uint8Array | Uint8ClampedArray;

/**
 * Rows of grey, RGB or RGBA pixels: 1, 3 or 4 values each. `ImageData` and sharp's raw output both fit. The range that
 * 16-bit or float values use is spread over that of bytes.
 */
export interface Image {
  readonly data: Bytes | Uint16Array | Float32Array;
  readonly width: number;
  readonly height: number;
}

/** An instance of a class that only some platforms have, such as the DOM's. */
export type PlatformClass<Name extends string, Otherwise = never> =
  typeof globalThis extends Record<Name, { prototype: infer Instance }> ? Instance : Otherwise;

/** Four bytes a pixel: a real `ImageData` where that class exists. */
export type RgbaImage = PlatformClass<
  'ImageData',
  { data: Uint8ClampedArray<ArrayBuffer>; width: number; height: number }
>;

/** A byte a pixel: 0 is background and anything else is object. A cut-out result or an editor is one. */
export interface Mask {
  readonly mask: Bytes;
  readonly width: number;
  readonly height: number;
}

/** In canvas coordinates: pixel (x, y) covers x to x + 1 and y to y + 1. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A round brush dragged through `points`. One point is a click. */
export interface Stroke {
  /** For a cut-out, 1 is background and 2 is object. */
  label: number;
  radius: number;
  /** Each is `[x, y]`. */
  points: readonly (readonly number[])[];
}

/** What every solver takes. */
export interface Controls {
  /** An abort rejects the call with the signal's reason. */
  signal?: AbortSignal | undefined;
  /** Called with the fraction done, which never falls. If it throws, the call rejects with that error. */
  onProgress?: ((fraction: number) => void) | undefined;
  /**
   * The most threads to use, from 1 to 64: by default one for each core, up to 8. It never changes a result.
   * Browsers have threads only in `histocut/worker` on a cross-origin-isolated page.
   */
  threads?: number | undefined;
}

/** An energy by term, each with its weight applied. A term that the energy does not have is absent. */
export interface Energy {
  total: number;
  data?: number;
  smoothness?: number;
  histogram?: number;
  volume?: number;
  labels?: number;
}

/** What every iterative solver reports. */
export interface Convergence {
  energy: Energy;
  iterations: number;
  stop: 'exact' | 'converged' | 'max-iterations';
  /** The total energy after each iteration. */
  trace: number[];
}

/** How a depth image's pixels and values become points. */
export interface CameraOptions {
  /** Focal length in pixels. By default `fy`, or else a Kinect's: 525/640 of the longer side. */
  fx?: number | undefined;
  /** @default fx */
  fy?: number | undefined;
  /** The principal point; pixel centres are integers. By default the image's centre. */
  cx?: number | undefined;
  cy?: number | undefined;
  /** Units of depth in a metre: by default 1000 for a `Uint16Array`, and 1 for a `Float32Array`. */
  depthScale?: number | undefined;
}

/** `x_left − x_right` in pixels, for each pixel of the left view. */
export interface DisparityMap {
  readonly disparity: Float32Array;
  readonly width: number;
  readonly height: number;
}
