import type { Format } from '../../export/buttons';
import { cocoFormats } from '../../export/coco';
import type { Opened } from '../../photo/desk';

export const formats: Format<Opened>[] = [
  {
    label: 'Label PNG',
    title: 'A palette PNG in which each pixel’s index is its label; 0 is none',
    suffix: 'labels.png',
    write: ({ element }) => element.toBlob(),
  },
  ...cocoFormats('labels'),
];
