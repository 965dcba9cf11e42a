import { type Mask, toCocoRle } from 'histocut/worker';

import type { Size } from '../canvas/geometry';

export interface Category {
  id: number;
  name: string;
  /** Called once, so that only one full-size mask exists at a time. */
  mask: () => Mask;
}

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

/** A COCO data set of one image, with a run-length annotation for each category that has any pixels. */
export async function cocoJson(
  fileName: string,
  { width, height }: Size,
  categories: Category[],
): Promise<Blob> {
  const annotations = [];
  for (const category of categories) {
    const mask = category.mask();
    const { area, bbox } = measure(mask);
    if (area === 0) continue;
    const segmentation = await toCocoRle(mask);
    const id: number = annotations.length + 1;
    annotations.push({ id, image_id: 1, category_id: category.id, iscrowd: 0, area, bbox, segmentation });
  }
  const dataSet = {
    info: { description: 'Made with histocut' },
    images: [{ id: 1, file_name: fileName, width, height }],
    categories: categories.map(({ id, name }) => ({ id, name })),
    annotations,
  };
  return new Blob([JSON.stringify(dataSet)], { type: 'application/json' });
}
