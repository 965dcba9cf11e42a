import { describeHomographies } from '../../../../wasm/src/files/two-views';
import { labelPngFormat } from '../../depth/exports';
import type { Format } from '../../export/buttons';
import type { Fit } from './fit';

export const formats: Format<Fit>[] = [
  {
    label: 'JSON',
    title: 'Each plane’s homography, and the matches with their labels',
    suffix: 'homographies.json',
    write: (fit) => JSON.stringify(describeHomographies(fit.matches, fit)),
  },
  labelPngFormat('homographies.png', ({ pixels }) => pixels),
];
