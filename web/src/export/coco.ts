import { pixelsNow } from '@element/files';
import { isCutout } from '@element/work';
import { type Mask, toCocoPolygons, toCocoRle } from 'histocut/worker';

import type { Opened } from '../photo/desk';
import type { Format } from './buttons';

function measure({ mask, width, height }: Mask): { area: number; bbox: number[] } {
  let [area, left, top, right, bottom] = [0, width, height, 0, 0];
  for (let y = 0; y < height; y++) {
    const row = mask.subarray(y * width, (y + 1) * width);
    const first = row.indexOf(255);
    if (first < 0) continue;
    const end = row.lastIndexOf(255) + 1;
    for (let x = first; x < end; x++) if (row[x]) area++;
    [left, top, right, bottom] = [Math.min(left, first), Math.min(top, y), Math.max(right, end), y + 1];
  }
  return { area, bbox: [left, top, right - left, bottom - top] };
}

/** A COCO data set of one image, with an annotation for each label that has any pixels. */
async function dataSet({ name, work }: Opened, encode: (mask: Mask) => Promise<unknown>): Promise<string> {
  const { editor } = work;
  const { width, height } = editor;
  const [pixels, names] = await Promise.all([
    pixelsNow(work),
    work.atThisMoment(() => (isCutout(editor) ? { 1: 'object' } : editor.names)),
  ]);
  const categories = Object.entries(names).map(([id, category]) => ({ id: Number(id), name: category }));
  const annotations = [];
  for (const { id: label } of categories) {
    const mask = isCutout(editor) ? pixels : new Uint8Array(pixels.length);
    if (mask !== pixels) for (let i = 0; i < mask.length; i++) mask[i] = pixels[i] === label ? 255 : 0;
    const { area, bbox } = measure({ mask, width, height });
    if (area === 0) continue;
    const segmentation = await encode({ mask, width, height });
    const id: number = annotations.length + 1;
    annotations.push({ id, image_id: 1, category_id: label, iscrowd: 0, area, bbox, segmentation });
  }
  const images = [{ id: 1, file_name: name, width, height }];
  return JSON.stringify({ info: { description: 'Made with histocut' }, images, categories, annotations });
}

export function cocoFormats(stem: string): Format<Opened>[] {
  return [
    {
      label: 'COCO',
      title: 'COCO JSON, run-length encoded',
      suffix: `${stem}.json`,
      write: (opened) => opened.work.export(() => dataSet(opened, toCocoRle)),
    },
    {
      label: 'COCO polygons',
      title: 'COCO JSON with polygons, as Ultralytics and Label Studio need',
      suffix: `${stem}-polygons.json`,
      write: (opened) => opened.work.export(() => dataSet(opened, toCocoPolygons)),
    },
  ];
}
