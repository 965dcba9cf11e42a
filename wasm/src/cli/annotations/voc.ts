// PASCAL VOC's XML, in which pixels count from 1 and a box includes its last one.
import { XMLParser } from 'fast-xml-parser';
import { invalid } from '../command.js';
import { type Entry, isEntry, numberOf, readText } from '../text.js';
import type { Shape, Sheet } from './shapes.js';

export function readVoc(path: string): Sheet {
  const text = readText(path);
  let annotation: unknown;
  try {
    const parser = new XMLParser({
      parseTagValue: false,
      htmlEntities: true,
      isArray: (name) => name === 'object',
    });
    ({ annotation } = parser.parse(text, true) as Entry);
  } catch (error) {
    throw invalid(`${path} is not XML: ${(error as Error).message}`);
  }
  if (!isEntry(annotation)) throw invalid(`${path} is not PASCAL VOC: it needs an <annotation>`);
  const shapes = ((annotation.object ?? []) as Entry[]).map(({ name, bndbox }, index): Shape => {
    const [left, top, right, bottom] = ['xmin', 'ymin', 'xmax', 'ymax'].map((key) =>
      numberOf(isEntry(bndbox) && bndbox[key]),
    );
    if (typeof name !== 'string' || !name || !Number.isFinite(left + top + right + bottom))
      throw invalid(
        `${path}: object ${index + 1} needs a <name>, and a <bndbox> with the numbers xmin, ymin, xmax and ymax`,
      );
    const first = (value: number) => (value >= 1 ? value - 1 : value);
    return {
      label: name,
      kind: 'rectangle',
      pieces: [
        [
          [first(left), first(top)],
          [right, bottom],
        ],
      ],
    };
  });
  const size = isEntry(annotation.size) ? annotation.size : {};
  return { shapes, stated: { width: numberOf(size.width), height: numberOf(size.height) } };
}
