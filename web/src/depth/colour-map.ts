import { clamp, type Size } from '@element/geometry';
import { h } from '@element/dom';

export type Rgb = [number, number, number];
export type Range = [low: number, high: number];

/** Far to near. Lightness rises all the way, so the order survives colour blindness. */
const stops: Rgb[] = [
  [24, 16, 68],
  [62, 48, 168],
  [30, 118, 214],
  [24, 176, 170],
  [138, 212, 84],
  [250, 226, 70],
  [255, 250, 214],
];

export const cssColour = (colour: Rgb): string => `rgb(${colour.join(' ')})`;

export function mix(from: Rgb, to: Rgb, share: number): Rgb {
  const channel = (i: 0 | 1 | 2): number => Math.round(from[i] + share * (to[i] - from[i]));
  return [channel(0), channel(1), channel(2)];
}

const black: Rgb = [0, 0, 0];
const ramp = Array.from({ length: 256 }, (_, level) => {
  const at = (level / 255) * (stops.length - 1);
  return mix(stops[Math.floor(at)] ?? black, stops[Math.ceil(at)] ?? black, at % 1);
});

/** `far` takes the darkest colour and `near` the lightest, whichever is the greater. */
export function rampColour(value: number, far: number, near: number): Rgb {
  return ramp[clamp(Math.round((255 * (value - far)) / (near - far)), 0, 255)] ?? black;
}

/** Whole numbers between which all but the outermost values lie, so that a few wild ones do not flatten the map. */
export function usualRange(values: Float32Array | Uint16Array): Range {
  const step = Math.ceil(values.length / 20_011);
  const sorted = Float32Array.from(
    { length: Math.floor(values.length / step) },
    (_, i) => values[i * step] ?? 0,
  ).sort();
  const at = (share: number): number => sorted[Math.floor(share * sorted.length)] ?? 0;
  const low = Math.floor(at(0.005));
  return [low, Math.max(low + 1, Math.ceil(at(0.995)))];
}

export function paint({ width, height }: Size, colourAt: (pixel: number) => Rgb): ImageData {
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  for (let pixel = 0; pixel < pixels.length; pixel++) {
    const [red, green, blue] = colourAt(pixel);
    pixels[pixel] = red | (green << 8) | (blue << 16) | (255 << 24);
  }
  return image;
}

export function rampLegend(far: () => string, near: () => string): HTMLElement {
  const bar = h('span', { className: 'ramp' });
  bar.style.background = `linear-gradient(to right, ${stops.map(cssColour).join()})`;
  return h('div', { className: 'legend', role: 'group', ariaLabel: 'Legend' }, far, bar, near);
}

export function swatch(colour: Rgb): HTMLElement {
  const element = h('span', { className: 'swatch' });
  element.style.background = cssColour(colour);
  return element;
}
