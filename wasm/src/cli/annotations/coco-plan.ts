// Reads a COCO data set, and makes a job of each photo's boxes.
import { createHash } from 'node:crypto';
import { dirname, join, parse, resolve } from 'node:path';
import type { Invocation } from '../arguments.js';
import { boxFrom } from '../box.js';
import { type Job, UsageError, invalid } from '../command.js';
import { formatOf, statOf } from '../outputs.js';
import { type Entry, entriesIn, isEntry, jsonOf, numberOf, parseJson, readText, textOf } from '../text.js';
import { findPhotos } from './coco-paths.js';
import type { Target } from './cut-boxes.js';
import { pairsOf } from './shapes.js';

/** An output that is not complete has this field, by which a rerun goes on with it. */
export const unfinishedKey = 'histocut_unfinished';

export interface Unfinished {
  /** A hash of the input and the options. */
  run: string;
  /** The places in `images` of the photos that are done. */
  done: number[];
}

export interface CocoPlan {
  source: string;
  output: string;
  dataSet: Entry;
  unfinished: Unfinished;
  /** Every image's path, with boxes or not. */
  paths: string[];
  /** Each job's image, and its annotations in the order of its targets. */
  jobs: Map<Job, { place: number; image: Entry; annotations: Entry[] }>;
  faults: string[];
  /** How many annotations keep the segmentation that they have. */
  drawn: number;
}

/** Many exports fill `segmentation` with nothing, or with the corners of the box. */
function isDrawn({ segmentation, bbox }: Entry): boolean {
  if (!Array.isArray(segmentation)) return isEntry(segmentation) && 'counts' in segmentation;
  const numbers = segmentation.flat().map(numberOf);
  const box = boxFrom(bbox);
  if (!box || (numbers.length !== 8 && numbers.length !== 10)) return numbers.length > 0;
  const edges = [
    [box.x, box.x + box.width],
    [box.y, box.y + box.height],
  ];
  const sides = numbers.map((value, i) => edges[i % 2].findIndex((edge) => Math.abs(value - edge) <= 1));
  return sides.includes(-1) || new Set(pairsOf(sides).map(String)).size < 4;
}

function targetOf({ bbox, attributes }: Entry): Target | undefined {
  const box = boxFrom(bbox);
  return box && { box, rotation: (isEntry(attributes) && numberOf(attributes.rotation)) || 0 };
}

/** The output of an earlier run of the same command, if that was interrupted. */
function earlierWork(output: string, run: string): Entry | undefined {
  const text = statOf(output)?.isFile() ? readText(output) : '';
  if (text.includes(`"${unfinishedKey}"`) && !text.includes(run))
    throw invalid(
      `${output} holds the unfinished work of another input or other options; repeat that command, or delete the file`,
    );
  return text.includes(run) ? (parseJson(output, text) as Entry) : undefined;
}

/** Label Studio gives a photo's size as stored, and its boxes as shown. */
const isFromLabelStudio = ({ info }: Entry, { file_name: name }: Entry) =>
  (isEntry(info) && info.contributor === 'Label Studio') ||
  /label-studio|[/\\]data[/\\](upload|local-files)[/\\]/.test(textOf(name));

export function planCoco({
  operands,
  outputs,
  format,
  settings: { coco, ...settings },
}: Invocation): CocoPlan {
  const source = String(coco);
  const [output = join(dirname(source), `${parse(source).name}.cutout.json`)] = outputs;
  if (
    operands.length > 1 ||
    outputs.length > 1 ||
    formatOf(output) !== 'json' ||
    (format ?? 'json') !== 'json'
  )
    throw new UsageError("--coco takes the images' folder, and writes one .json file");
  const folder = operands[0] ?? dirname(source);
  const text = readText(source);
  const run = createHash('sha256')
    .update(text)
    .update(JSON.stringify([resolve(folder), Object.entries(settings).sort()]))
    .digest('hex');
  const earlier = earlierWork(output, run);
  const dataSet = earlier ?? (parseJson(source, text) as Entry);
  const [images, all] = ['images', 'annotations'].map((key) =>
    entriesIn(source, 'a COCO data set', dataSet, key),
  );
  const unfinished = (earlier?.[unfinishedKey] as Unfinished | undefined) ?? { run, done: [] };
  const paths = findPhotos(
    folder,
    images.map(({ file_name: name }) => textOf(name)),
  );
  const plan: CocoPlan = {
    source,
    output,
    dataSet,
    unfinished,
    paths,
    jobs: new Map(),
    faults: [],
    drawn: 0,
  };

  const byImage = new Map(images.map(({ id }) => [textOf(id), [] as Entry[]]));
  if (byImage.size < images.length) throw invalid(`${source} has two images with the same id`);
  // A crowd's box holds many objects.
  for (const annotation of all.filter(({ iscrowd }) => iscrowd !== true && !numberOf(iscrowd))) {
    const own = byImage.get(textOf(annotation.image_id));
    if (own) own.push(annotation);
    else
      plan.faults.push(
        `annotation ${textOf(annotation.id)}: no image has the id ${textOf(annotation.image_id)}`,
      );
  }
  const done = new Set(unfinished.done);
  for (const [place, image] of images.entries()) {
    const wanted = new Map<Entry, Target>();
    for (const annotation of done.has(place) ? [] : (byImage.get(textOf(image.id)) ?? [])) {
      const target = targetOf(annotation);
      if (!settings.replace && isDrawn(annotation)) plan.drawn++;
      else if (target) wanted.set(annotation, target);
      else
        plan.faults.push(
          `annotation ${textOf(annotation.id)}: bbox is ${jsonOf(annotation.bbox) || 'missing'}; it must be [x, y, width, height]`,
        );
    }
    if (wanted.size === 0) continue;
    const [annotations, targets] = [[...wanted.keys()], [...wanted.values()]];
    const job = {
      command: 'cutout',
      files: { input: paths[place] },
      outputs: [],
      settings: { ...(isFromLabelStudio(dataSet, image) && { orientation: 'upright' }), ...settings },
      coco: { stated: { width: numberOf(image.width), height: numberOf(image.height) }, targets },
    };
    plan.jobs.set(job, { place, image, annotations });
  }
  return plan;
}
