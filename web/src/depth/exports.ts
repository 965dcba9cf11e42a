import { pngOf } from '@element/files';
import type { PointCloud } from 'histocut/worker';

import { encodePly } from '../../../wasm/src/files/ply';
import type { Format } from '../export/buttons';
import { type Labelled, palette } from './plane-colours';

export function labelPngFormat<Result>(
  suffix: string,
  labelled: (result: Result) => Labelled,
): Format<Result> {
  return {
    label: 'Label PNG',
    title: 'A palette PNG in which each pixel’s index is its plane; 0 is none',
    suffix,
    write: async (result) => {
      const planes = labelled(result);
      const { labels: data, width, height } = planes;
      if (planes.count < 256) return pngOf(Uint8Array.from(data), planes, palette(planes));
      // A palette has no room for more, so the labels become 16-bit grey.
      const { encode } = await import('fast-png');
      return encode({ data, width, height, depth: 16, channels: 1 }) as Uint8Array<ArrayBuffer>;
    },
  };
}

export function plyFormat<Result>(
  title: string,
  cloud: (result: Result) => Promise<PointCloud>,
): Format<Result> {
  return {
    label: 'PLY',
    title,
    suffix: 'cloud.ply',
    write: async (result) => {
      const points = await cloud(result);
      if (points.positions.length === 0) throw new Error('No pixel has a depth in front of the camera.');
      return encodePly(points);
    },
  };
}
