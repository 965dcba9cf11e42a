import { applyMask, type Mask, matte, toPolygons, toSvgPath } from 'histocut/worker';

import { cocoJson } from '../../export/coco';
import { bytePng, rgbaPng } from '../../export/files';
import type { Photo } from '../../photo/photo';
import type { Control } from '../../ui/jobs';

export interface Subject {
  photo: Photo;
  mask: Mask;
  soft: boolean;
}

export interface Format {
  label: string;
  title: string;
  suffix: string;
  write: (subject: Subject, control: Control) => Promise<Blob>;
}

/** Just enough to turn the pixels' staircases into straight lines. */
const svgTolerance = 1;

async function svgFile(mask: Mask): Promise<Blob> {
  const path = toSvgPath(await toPolygons(mask, { tolerance: svgTolerance }));
  const [width, height] = [String(mask.width), String(mask.height)];
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">`;
  return new Blob([`${svg}<path fill-rule="evenodd" d="${path}"/></svg>\n`], { type: 'image/svg+xml' });
}

/** Every format has the photo's full resolution. */
export const formats: Format[] = [
  {
    label: 'Cut-out PNG',
    title: 'The object on a transparent background',
    suffix: 'cutout.png',
    write: async ({ photo: { image }, mask, soft }, control) =>
      rgbaPng(soft ? (await matte(image, { mask, ...control })).image : applyMask(image, mask)),
  },
  {
    label: 'Mask',
    title: 'A grey PNG: 255 on the object, 0 elsewhere',
    suffix: 'mask.png',
    write: ({ mask }) => bytePng(mask.mask, mask),
  },
  { label: 'SVG', title: 'The outline as a path', suffix: 'outline.svg', write: ({ mask }) => svgFile(mask) },
  {
    label: 'COCO',
    title: 'A COCO JSON annotation, run-length encoded',
    suffix: 'coco.json',
    write: ({ photo, mask }) =>
      cocoJson(photo.entry.name, mask, [{ id: 1, name: 'object', mask: () => mask }]),
  },
];
