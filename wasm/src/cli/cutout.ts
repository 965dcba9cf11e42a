import {
  type Box,
  type FinishOptions,
  type Mask,
  applyMask,
  cutout,
  matte,
  toPolygons,
  toSvgPath,
} from '../index.js';
import { checkOrientation, orientationOption } from './annotations/frame.js';
import { boxFrom } from './box.js';
import {
  type Command,
  type Job,
  type Settings,
  UsageError,
  asUsage,
  invalid,
  numbers,
  refuseAny,
  summaryOf,
} from './command.js';
import {
  areaOf,
  checkSolverOptions,
  cutOptions,
  segmentationOf,
  solverOptions,
  toleranceOption,
} from './cut-settings.js';
import { markColors, readMarks } from './labels/cutout-marks.js';
import { readPrior } from './labels/mask.js';
import { inspectScribbles } from './labels/scribbles.js';
import { readHeader, readPhoto } from './photo.js';
import { encodeImage } from './pictures.js';
import { readText } from './text.js';

/** Results of less confidence are listed for review. */
const doubtfulBelow = 0.8;

const finishing = ['crop', 'padding', 'background', 'outline', 'outlineColor'];
const markColorNames = ['objectColor', 'backgroundColor'];

function finishOf({ crop, padding, background, outline, outlineColor }: Settings): FinishOptions {
  const border = outline === undefined ? undefined : { width: outline, color: outlineColor };
  return { crop, padding, background, outline: border } as FinishOptions;
}

function readBox({ files, settings }: Job): Box | undefined {
  if (!files.box) return boxFrom(settings.box);
  const box = boxFrom(readText(files.box));
  if (!box) throw invalid(`${files.box} must hold four numbers: x, y, width and height, in pixels`);
  return box;
}

async function svgOf(mask: Mask, tolerance: number): Promise<string> {
  const { width, height } = mask;
  const size = `width="${width}" height="${height}" viewBox="0 0 ${width} ${height}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size}><path d="${toSvgPath(await toPolygons(mask, { tolerance }))}"/></svg>\n`;
}

function refuseWhatCannotApply(settings: Settings, formats: string[], jobs: Job[]): void {
  if (settings.coco)
    refuseAny(settings, ['box', 'marks', 'prior', ...markColorNames], 'does not go with --coco');
  else refuseAny(settings, ['replace', 'orientation'], 'goes only with --coco');
  if (formats.every((format) => format === 'svg' || format === 'json'))
    refuseAny(settings, ['soft', 'mask', ...finishing], `does not apply to .${formats[0]}`);
  if (settings.mask) refuseAny(settings, finishing, 'does not go with --mask');
  if (settings.outline === undefined) refuseAny(settings, ['outlineColor'], 'needs --outline');
  if (!formats.includes('json')) refuseAny(settings, ['polygons'], 'applies only to .json');
  if (!settings.polygons && !formats.includes('svg'))
    refuseAny(settings, ['tolerance'], 'applies only to --polygons and .svg');
  if (!jobs.some(({ files }) => files.marks))
    refuseAny(
      settings,
      markColorNames,
      'is the colour of scribbles, and there are none; --background fills the picture',
    );
}

export const cutoutCommand: Command = {
  purpose: "Cut out a photo's main subject, or the object that you point at",
  operands: ['photo'],
  companions: { marks: {}, prior: {}, box: { extensions: /\.txt$/i, isInline: true } },
  isLean: true,
  suffix: 'cutout',
  formats: {
    png: 'The object on a transparent background',
    webp: 'The same, as a lossless WebP',
    jpg: 'The object on white, or on --background',
    jpeg: 'The same',
    svg: "The mask's outline",
    json: 'The mask as a COCO run-length encoding, or with --polygons as its polygons',
  },
  options: {
    box: { value: 'X,Y,W,H', help: 'A box around the object, in pixels of the upright photo' },
    marks: { value: 'PATH', help: 'Scribbles: green on the object and red on the background' },
    'object-color': { value: 'COLOR', help: 'In place of green: a name such as white, or #rrggbb' },
    'background-color': { value: 'COLOR', help: 'In place of red' },
    prior: { value: 'PATH', help: 'A rough mask or cut-out of any size, to snap to the edges' },
    soft: { help: 'Soft edges, for hair and fur' },
    mask: { help: 'Write the mask in greys, and not the object' },
    crop: { help: 'Trim the picture to the object' },
    ...numbers({ padding: 'Pixels to add on every side', outline: "The width of a sticker's border" }),
    'outline-color': { value: 'COLOR', help: 'In place of white' },
    background: { value: 'COLOR', help: 'In place of transparency' },
    coco: { value: 'FILE', help: "Make a mask of each box in a COCO file; <photo> is its images' folder" },
    replace: { help: 'With --coco: also where an annotation has a segmentation' },
    ...orientationOption,
    polygons: { help: "COCO's polygons, in place of its run-length encoding" },
    ...toleranceOption,
    ...cutOptions,
  },
  notes:
    'Scribbles may be on a transparent layer, on white or black, or on a copy of the photo.\n' +
    'Beside photo.jpg, the files photo.marks.png, photo.prior.png and photo.box.txt are found by name.',
  examples: [
    'photos -o cutouts',
    'photos --soft --crop --padding 40 --format jpg -o shop',
    'photo.jpg --box 40,30,200,260 -o out.png',
    'photo.jpg --marks scribbles.png --soft -o out.png -o outline.svg',
    'photos --marks scribbles -o cutouts',
    'photos --coco boxes.json --polygons -o masks.json',
  ],

  async check(settings, formats, jobs) {
    refuseWhatCannotApply(settings, formats, jobs);
    checkOrientation(settings);
    if (settings.box !== undefined && !boxFrom(settings.box))
      throw new UsageError(`--box is '${settings.box}'; it must be four numbers: x,y,width,height`);
    const dot = { data: Uint8Array.of(1), mask: Uint8Array.of(1), width: 1, height: 1 };
    await asUsage(() => (markColors(settings), applyMask(dot, dot, finishOf(settings))));
    await checkSolverOptions(settings);
  },

  async inspect(job, photo) {
    readBox(job);
    if (job.files.marks) await inspectScribbles(job.files.marks, photo);
    if (job.files.prior) await readHeader(job.files.prior);
  },

  async solve(job, controls) {
    const { files, settings } = job;
    const photo = await readPhoto(files.input);
    const marks = files.marks ? await readMarks(files.marks, photo, settings) : undefined;
    const prior = files.prior ? await readPrior(files.prior, photo) : undefined;
    const result = await cutout(photo, {
      ...solverOptions(settings),
      box: readBox(job),
      marks,
      prior,
      ...controls,
    });
    const soft = settings.soft
      ? await matte(photo, { mask: result, marks, threads: controls.threads })
      : undefined;
    return {
      summary: {
        ...summaryOf(result),
        area: areaOf(result),
        doubtful: (result.confidence ?? 1) < doubtfulBelow || !result.bounds,
      },
      async encode(format) {
        if (format === 'svg') return svgOf(result, Number(settings.tolerance ?? 0));
        if (format === 'json') return JSON.stringify(await segmentationOf(result, settings));
        if (settings.mask) return encodeImage({ ...result, data: soft?.alpha ?? result.mask }, format);
        return encodeImage(applyMask(photo, soft ?? result, finishOf(settings)), format);
      },
    };
  },
};
