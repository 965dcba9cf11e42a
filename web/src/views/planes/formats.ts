import { type PlanesResult, type PointCloud, toPointCloud } from 'histocut/worker';

import { paint } from '../../depth/colour-map';
import { labelPngFormat, plyFormat } from '../../depth/exports';
import { type Labelled, palette, planeColour } from '../../depth/plane-colours';
import type { Format } from '../../export/buttons';
import type { Frame } from './frame';

export interface Fit extends PlanesResult, Pick<Labelled, 'count'> {
  name: string;
  frame: Frame;
  depthScale: number;
  cameraIsGuess: boolean;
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
    write: ({ width, height, intrinsics, depthScale, cameraIsGuess, noise, planes }) => {
      const labelled = planes.map((plane, index) => ({ label: index + 1, ...plane }));
      return JSON.stringify(
        { width, height, intrinsics, depthScale, cameraIsGuess, noise, planes: labelled },
        null,
        2,
      );
    },
  },
  labelPngFormat('planes.png', (fit) => fit),
  plyFormat('A point cloud in metres, coloured by plane', (fit) => {
    const colours = palette(fit);
    return cloudOf(
      fit,
      paint(fit, (pixel) => colours[fit.labels[pixel] ?? 0] ?? planeColour(0)),
    );
  }),
];
