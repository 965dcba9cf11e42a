import type { SegmentResult } from 'histocut/worker';

import { cocoJson } from '../../export/coco';
import { bytePng } from '../../export/files';
import { labelRgb } from './labelling';

export interface Format {
  label: string;
  title: string;
  suffix: string;
  write: (result: SegmentResult, names: string[], photoName: string) => Promise<Blob>;
}

export const formats: Format[] = [
  {
    label: 'Label PNG',
    title: 'A palette PNG in which each pixel’s index is its label',
    suffix: 'labels.png',
    write: (result, names) =>
      bytePng(result.labels, result, [[0, 0, 0], ...names.map((_, i) => labelRgb(i + 1))]),
  },
  {
    label: 'COCO',
    title: 'COCO JSON, with a category and a run-length annotation for each label',
    suffix: 'labels.json',
    write: ({ labels, width, height }, names, photoName) => {
      const categories = names.map((name, i) => ({
        id: i + 1,
        name,
        mask: () => ({ mask: labels.map((label) => (label === i + 1 ? 255 : 0)), width, height }),
      }));
      return cocoJson(photoName, { width, height }, categories);
    },
  },
];
