import { pixelsNow } from '@element/files';
import type { Work } from '@element/work';
import { toPolygons, toSvgPath } from 'histocut/worker';

import type { Format } from '../../export/buttons';
import { cocoFormats } from '../../export/coco';
import type { Opened } from '../../photo/desk';

/** Just enough to turn the pixels' staircases into straight lines. */
const svgTolerance = 1;

async function svgFile(work: Work): Promise<string> {
  const mask = { ...work.editor, mask: await pixelsNow(work) };
  const path = toSvgPath(await toPolygons(mask, { tolerance: svgTolerance }));
  const [width, height] = [String(mask.width), String(mask.height)];
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">`;
  return `${svg}<path fill-rule="evenodd" d="${path}"/></svg>\n`;
}

/** Every format has the photo's full resolution. */
export const formats: Format<Opened>[] = [
  {
    label: 'Cut-out PNG',
    title: 'The picture as the Cut-out view shows it',
    suffix: 'cutout.png',
    write: ({ element }) => element.toBlob(),
  },
  {
    label: 'JPEG',
    title: 'The same picture, on white unless it has another background',
    suffix: 'cutout.jpg',
    write: ({ element }) => element.toBlob({ type: 'image/jpeg', quality: 0.92 }),
  },
  {
    label: 'Mask',
    title: 'A grey PNG: 255 on the object, 0 elsewhere',
    suffix: 'mask.png',
    write: ({ element }) => element.toBlob({ mask: true }),
  },
  {
    label: 'Matte',
    title: 'A grey PNG, as the Matte view shows it',
    suffix: 'matte.png',
    write: ({ element }) => element.toBlob({ mask: true, soft: element.soft }),
  },
  {
    label: 'SVG',
    title: 'The outline as a path',
    suffix: 'outline.svg',
    write: ({ work }) => work.export(() => svgFile(work)),
  },
  ...cocoFormats('coco'),
];
