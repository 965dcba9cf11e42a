import { segment, toCocoRle } from '../index.js';
import { type Command, type Job, invalid, summaryOf } from './command.js';
import { checkSolverOptions, cutWeightOptions, solverOptions } from './cut-settings.js';
import { tally } from './labels/picture.js';
import {
  type Class,
  inspectScribbles,
  numberPaints,
  palettesDisagree,
  readScribbles,
} from './labels/scribbles.js';
import { colorDistance } from './labels/strokes.js';
import { readPhoto } from './photo.js';
import { type Color, encodeImage, encodeLabels, hexOf } from './pictures.js';

async function readFiles({ files }: Job) {
  const photo = await readPhoto(files.input);
  return { photo, ...(await readScribbles(String(files.marks), photo)) };
}

/** A class's own number, or that of its paint among all those of the batch. */
function numbersOf(classes: Class[], ofBatch: Class[]): number[] {
  const trusted = (all: Class[]) =>
    ofBatch !== classes && palettesDisagree(ofBatch)
      ? all.map((each) => (each.color ? { color: each.color } : each))
      : all;
  const paints = numberPaints(trusted(ofBatch));
  return trusted(classes).map(({ number, color = [0, 0, 0] }) => {
    const distance = (paint: Required<Class>) => colorDistance(color, paint.color);
    return number ?? paints.reduce((a, b) => (distance(b) < distance(a) ? b : a)).number;
  });
}

export const segmentCommand: Command = {
  purpose: 'Divide a photo among several labels',
  operands: ['photo'],
  companions: { marks: {} },
  isLean: true,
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

  check: checkSolverOptions,

  async inspect({ files }, photo) {
    if (!files.marks) throw invalid('it has no scribbles: give --marks');
    await inspectScribbles(files.marks, photo);
  },

  survey: async (job) => (await readFiles(job)).classes,

  async solve(job, controls) {
    const { photo, marks, classes } = await readFiles(job);
    const numbers = numbersOf(classes, (job.surveyed as Class[] | undefined) ?? classes);
    const { background, ...result } = await segment(photo, {
      ...solverOptions(job.settings),
      marks,
      ...controls,
    });
    const labels = new Uint16Array(marks.length).map((_, pixel) => numbers[result.labels[pixel] - 1]);
    const colorOf = (label: number) => classes[numbers.indexOf(label)]?.color;
    const regions = [...tally(labels)].map(([label, area]) => {
      const color = colorOf(label);
      return { label, color: color && hexOf(color), area };
    });
    return {
      summary: { ...summaryOf(result), background: numbers[background - 1], labels: regions },
      async encode(format) {
        if (format === 'png') {
          const palette = Array.from(
            { length: Math.max(...numbers) + 1 },
            (_, label): Color => colorOf(label) ?? [0, 0, 0],
          );
          const isGrey = !classes[0].color && palette.length <= 256;
          return isGrey
            ? encodeImage({ ...result, data: Uint8Array.from(labels) }, format)
            : encodeLabels({ ...result, labels }, palette);
        }
        const encoded = [];
        for (const region of regions) {
          const mask = result.labels.map((_, pixel) => Number(labels[pixel] === region.label));
          encoded.push({ ...region, segmentation: await toCocoRle({ ...result, mask }) });
        }
        return JSON.stringify(encoded);
      },
    };
  },
};
