import { readFile } from 'node:fs/promises';
import {
  type Box,
  type CutoutOptions,
  type Mask,
  applyMask,
  cutout,
  matte,
  readImage,
  toCocoRle,
  toPolygons,
  toSvgPath,
} from '../index.js';
import { type Command, type Job, type Settings, UsageError, invalid, numbers, summaryOf } from './command.js';
import { boxFrom, markColors, readMarks, readPrior } from './cutout-marks.js';
import { encodeImage } from './pictures.js';

/** Results of less confidence are listed for review. */
const doubtfulBelow = 0.8;

export const cutWeightOptions = {
  ...numbers({
    smoothness: 'The weight of the boundary',
    'histogram-weight': 'The weight of the overlap between colours',
    'data-weight': 'The weight of the terms from the network and the marks',
    bins: 'How finely the histograms divide the colours',
    connectivity: '4 or 8 neighbours',
    'max-iterations': 'Ends the solve early',
  }),
  'no-contrast': { help: "A boundary costs the same on and off the image's edges" },
};

/** The settings that go to `cutout` or `segment`, which check them. */
export function solverOptions(settings: Settings): CutoutOptions {
  const { box, soft, mask, objectColor, backgroundColor, noContrast, ...options } = settings;
  return { ...options, contrast: !noContrast };
}

export function areaOf({ mask }: Mask): number {
  let area = 0;
  for (let pixel = 0; pixel < mask.length; pixel++) area += mask[pixel] & 1;
  return area;
}

async function readBox({ files, settings }: Job): Promise<Box | undefined> {
  if (!files.box) return boxFrom(settings.box);
  const box = boxFrom(await readFile(files.box, 'utf8'));
  if (!box) throw invalid(`${files.box} must hold four numbers: x, y, width and height`);
  return box;
}

async function svgOf(mask: Mask): Promise<string> {
  const { width, height } = mask;
  const size = `width="${width}" height="${height}" viewBox="0 0 ${width} ${height}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size}><path d="${toSvgPath(await toPolygons(mask))}"/></svg>\n`;
}

export const cutoutCommand: Command = {
  purpose: "Cut out a photo's main subject, or the object that you point at",
  operands: ['photo'],
  companions: ['marks', 'prior', 'box'],
  suffix: 'cutout',
  formats: {
    png: 'The object on a transparent background',
    webp: 'The same, as a lossless WebP',
    svg: "The mask's outline",
    json: 'The mask as a COCO run-length encoding',
  },
  options: {
    box: { value: 'X,Y,W,H', help: 'A box around the object, in the upright photo' },
    marks: { value: 'PATH', help: 'Scribbles: green on the object and red on the background' },
    'object-color': { value: 'COLOR', help: 'In place of green: a name such as white, or #rrggbb' },
    'background-color': { value: 'COLOR', help: 'In place of red' },
    prior: { value: 'PATH', help: 'A rough mask or cut-out of any size, to snap to the edges' },
    coco: { value: 'FILE', help: "Make a mask of each box in a COCO file; <photo> is its images' folder" },
    soft: { help: 'Soft edges, for hair and fur' },
    mask: { help: 'Write the mask in greys, and not the object' },
    method: { value: 'NAME', help: 'auto (the default), onecut, grabcut or ftr' },
    ...cutWeightOptions,
  },
  notes:
    'Scribbles may be on a transparent layer, on white or black, or on a copy of the photo.\n' +
    'Beside photo.jpg, the files photo.marks.png, photo.prior.png and photo.box.txt are found by name.',
  examples: [
    'photos -o cutouts',
    'photo.jpg --box 40,30,200,260 -o out.png',
    'photo.jpg --marks scribbles.png --soft -o out.png -o outline.svg',
    'photos --marks scribbles -o cutouts',
    'photos --coco boxes.json -o masks.json',
  ],

  check(settings) {
    markColors(settings);
    if (settings.box !== undefined && !boxFrom(settings.box)) {
      throw new UsageError(`--box is '${settings.box}'; it must be four numbers: x,y,width,height`);
    }
  },

  async solve(job, controls) {
    const { files, settings } = job;
    const image = await readImage(files.input);
    const hints = {
      box: await readBox(job),
      marks: files.marks ? await readMarks(files.marks, image, settings) : undefined,
      prior: files.prior ? await readPrior(files.prior) : undefined,
    };
    // Cutting the main subject in their place would hide that the file was not found.
    if (job.missing?.length && !Object.values(hints).some(Boolean)) {
      throw invalid(`nothing says where the object is: the folder of --${job.missing[0]} has no file for it`);
    }
    const result = await cutout(image, { ...solverOptions(settings), ...hints, ...controls });
    const soft = settings.soft ? await matte(image, { mask: result, threads: controls.threads }) : undefined;
    return {
      summary: {
        ...summaryOf(result),
        area: areaOf(result),
        doubtful: (result.confidence ?? 1) < doubtfulBelow,
      },
      async encode(format) {
        if (format === 'svg') return svgOf(result);
        if (format === 'json') return JSON.stringify(await toCocoRle(result));
        if (settings.mask) return encodeImage({ ...result, data: soft?.alpha ?? result.mask }, format);
        return encodeImage(soft?.image ?? applyMask(image, result), format);
      },
    };
  },
};
