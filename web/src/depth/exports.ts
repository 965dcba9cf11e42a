import type { PointCloud } from 'histocut/worker';

import { encodePly } from '../../../wasm/src/files/ply';
import type { Format } from '../export/buttons';

export function plyFormat<Result>(
  title: string,
  cloud: (result: Result) => Promise<PointCloud>,
): Format<Result> {
  return {
    label: 'PLY',
    title,
    suffix: 'cloud.ply',
    write: async (result) => encodePly(await cloud(result)),
  };
}
