import { readImage, segment, toCocoRle } from '../index.js';
import { type Command, invalid, summaryOf } from './command.js';
import { cutWeightOptions, solverOptions } from './cutout.js';
import { encodeImage, encodeLabels } from './pictures.js';
import { hexOf, readScribbles } from './scribbles.js';

export const segmentCommand: Command = {
  purpose: 'Divide a photo among several labels',
  operands: ['photo'],
  companions: ['marks'],
  suffix: 'labels',
  formats: {
    png: "The labels, in the scribbles' own colours or numbers",
    json: "Each label's area and COCO run-length encoding",
  },
  options: {
    marks: { value: 'PATH', help: 'Scribbles, in one colour for each label' },
    ...cutWeightOptions,
  },
  notes:
    'Scribbles may be on a transparent layer, on white or black, or on a copy of the photo.\n' +
    'Beside photo.jpg, the file photo.marks.png is found by name.',
  examples: [
    'photo.jpg --marks scribbles.png -o labels.png',
    'photos --marks scribbles --format json -o labels',
  ],

  async solve({ files, settings }, controls) {
    const image = await readImage(files.input);
    if (!files.marks) throw invalid('it has no scribbles: give --marks');
    const { marks, brushes } = await readScribbles(files.marks, image);
    const result = await segment(image, { ...solverOptions(settings), marks, ...controls });
    const areas = new Uint32Array(256);
    for (const label of result.labels) areas[label]++;
    const labels = [...areas.entries()]
      .filter(([, area]) => area > 0)
      .map(([label, area]) => ({ label, color: brushes && hexOf(brushes[label - 1]), area }));
    return {
      summary: { ...summaryOf(result), labels },
      async encode(format) {
        if (format === 'png') {
          return brushes
            ? encodeLabels(result, [[0, 0, 0], ...brushes])
            : encodeImage({ ...result, data: result.labels }, format);
        }
        const regions = [];
        for (const region of labels) {
          const mask = result.labels.map((label) => Number(label === region.label));
          regions.push({ ...region, segmentation: await toCocoRle({ ...result, mask }) });
        }
        return JSON.stringify(regions);
      },
    };
  },
};
