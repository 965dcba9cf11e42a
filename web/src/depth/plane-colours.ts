import type { Size } from '@element/geometry';

import { mix, paint, type Rgb } from './colour-map';

/** For each pixel, its plane from 1 to `count`, or 0. */
export interface Labelled extends Size {
  labels: Uint16Array;
  count: number;
}

/** Hues a golden angle apart, so that planes of like rank differ most. Label 0 is grey. */
export function planeColour(label: number): Rgb {
  if (label === 0) return [128, 128, 128];
  const hue = (215 + 137.5 * (label - 1)) / 60;
  const top = label % 3 ? 250 : 205;
  const channel = (shift: number): number => {
    const sector = (shift + hue) % 6;
    return Math.round(top * (1 - 0.8 * Math.max(0, Math.min(sector, 4 - sector, 1))));
  };
  return [channel(5), channel(3), channel(1)];
}

export function palette({ count }: Labelled): Rgb[] {
  return Array.from({ length: count + 1 }, (_, label) => planeColour(label));
}

/** The planes in colour over `ground` in grey. With a `chosen` label, that plane alone. */
export function planesPicture(result: Labelled, ground: ImageData, chosen: number): ImageData {
  const colours = palette(result);
  const { data } = ground;
  return paint(result, (pixel) => {
    const level = ((data[4 * pixel] ?? 0) + 2 * (data[4 * pixel + 1] ?? 0) + (data[4 * pixel + 2] ?? 0)) >> 2;
    const grey: Rgb = [level, level, level];
    const label = result.labels[pixel] ?? 0;
    return label && (!chosen || label === chosen) ? mix(grey, colours[label] ?? grey, 0.62) : grey;
  });
}
