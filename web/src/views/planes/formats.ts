import { pngOf } from '@element/files';
import { type PlanesResult, type PointCloud, toPointCloud } from 'histocut/worker';

import { paint } from '../../depth/colour-map';
import { plyFormat } from '../../depth/exports';
import type { Format } from '../../export/buttons';
import type { Frame } from './frame';
import { palette, planeColour } from './pictures';

export interface Fit extends PlanesResult {
  name: string;
  frame: Frame;
  depthScale: number;
  milliseconds: number | undefined;
}

export function cloudOf({ frame, intrinsics, depthScale }: Fit, color: ImageData): Promise<PointCloud> {
  return toPointCloud(frame.depth, { ...intrinsics, depthScale, color });
}

export const formats: Format<Fit>[] = [
  {
    label: 'Planes JSON',
    title: 'Each plane’s normal and offset in metres, and the camera',
    suffix: 'planes.json',
    write: ({ width, height, intrinsics, depthScale, noise, planes }) => {
      const labelled = planes.map((plane, index) => ({ label: index + 1, ...plane }));
      return JSON.stringify({ width, height, intrinsics, depthScale, noise, planes: labelled }, null, 2);
    },
  },
  {
    label: 'Label PNG',
    title: 'A palette PNG in which each pixel’s index is its plane; 0 is none',
    suffix: 'planes.png',
    write: async (fit) => {
      const { labels: data, width, height } = fit;
      if (fit.planes.length < 256) return pngOf(Uint8Array.from(data), fit, palette(fit));
      // A palette has no room for more, so the labels become 16-bit grey.
      const { encode } = await import('fast-png');
      return encode({ data, width, height, depth: 16, channels: 1 }) as Uint8Array<ArrayBuffer>;
    },
  },
  plyFormat('A point cloud in metres, coloured by plane', (fit) => {
    const colours = palette(fit);
    return cloudOf(
      fit,
      paint(fit, (pixel) => colours[fit.labels[pixel] ?? 0] ?? planeColour(0)),
    );
  }),
];
