// `cutout --coco`: reads a COCO data set, and makes a job of each photo's boxes.
import { readFile } from 'node:fs/promises';
import { dirname, join, parse, resolve } from 'node:path';
import type { Invocation } from './arguments.js';
import { type Job, UsageError, invalid } from './command.js';
import { formatOf } from './outputs.js';

type Entry = Record<string, unknown>;
type DataSet = { images: Entry[]; annotations: Entry[] };

export interface CocoPlan {
  source: string;
  output: string;
  dataSet: DataSet;
  /** Every image's path, with boxes or not. */
  images: string[];
  /** Each job's annotations, in the order of its boxes. */
  jobs: Map<Job, Entry[]>;
  /** Annotations whose image is not listed. */
  orphans: Entry[];
}

async function readDataSet(path: string): Promise<DataSet> {
  let dataSet;
  try {
    dataSet = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path)));
  } catch (error) {
    throw invalid(`${path} could not be read as UTF-8 JSON: ${(error as Error).message}`);
  }
  for (const list of ['images', 'annotations']) {
    const entries: unknown = dataSet?.[list];
    if (!Array.isArray(entries) || !entries.every((entry) => entry && typeof entry === 'object')) {
      throw invalid(`${path} is not a COCO data set: it needs a list of objects named "${list}"`);
    }
    if (entries.some(({ id }) => typeof id === 'number' && Math.abs(id) > Number.MAX_SAFE_INTEGER)) {
      throw invalid(`${path} has ids past 2^53 in "${list}", which would be rounded; put them in quotes`);
    }
  }
  return dataSet;
}

export async function planCoco({
  operands,
  outputs,
  settings: { coco, ...settings },
}: Invocation): Promise<CocoPlan> {
  const source = String(coco);
  const misplaced = ['box', 'marks', 'prior', 'soft', 'mask'].find((name) => name in settings);
  if (misplaced) throw new UsageError(`--${misplaced} does not go with --coco`);
  const [output = join(dirname(source), `${parse(source).name}.cutout.json`)] = outputs;
  if (operands.length > 1 || outputs.length > 1 || formatOf(output) !== 'json') {
    throw new UsageError("--coco takes the images' folder, and writes one .json file");
  }
  const dataSet = await readDataSet(source);
  const pathOf = (image: Entry) =>
    resolve(operands[0] ?? dirname(source), String(image.file_name).replaceAll('\\', '/'));

  const byImage = new Map(dataSet.images.map(({ id }) => [String(id), [] as Entry[]]));
  if (byImage.size < dataSet.images.length) throw invalid(`${source} has two images with the same id`);
  const orphans: Entry[] = [];
  // A crowd's box holds many objects.
  for (const annotation of dataSet.annotations.filter(({ iscrowd }) => !Number(iscrowd))) {
    (byImage.get(String(annotation.image_id)) ?? orphans).push(annotation);
  }
  const jobs = new Map<Job, Entry[]>();
  for (const image of dataSet.images) {
    const annotations = byImage.get(String(image.id));
    if (!annotations?.length) continue;
    const coco = { width: image.width, height: image.height, boxes: annotations.map(({ bbox }) => bbox) };
    jobs.set(
      { command: 'cutout', files: { input: pathOf(image) }, outputs: [], settings, coco },
      annotations,
    );
  }
  return { source, output, dataSet, images: dataSet.images.map(pathOf), jobs, orphans };
}
