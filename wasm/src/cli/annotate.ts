import { dirname, relative } from 'node:path';
import { cutBoxes } from './annotations/cut-boxes.js';
import { checkOrientation, orientationOfBoxes, orientationOption } from './annotations/frame.js';
import { grouped, labelmeText, readLabelme } from './annotations/labelme.js';
import { type Shape, type Sheet, pairsOf } from './annotations/shapes.js';
import { readVoc } from './annotations/voc.js';
import { readClasses, readYolo, yoloText } from './annotations/yolo.js';
import { boxAround } from './box.js';
import { type Command, type Job, invalid } from './command.js';
import {
  checkSolverOptions,
  cutOptions,
  polygonsOf,
  solverOptions,
  toleranceOption,
} from './cut-settings.js';
import { type Size, turnedPoint, turnedSize } from './orientation.js';
import { formatOf } from './outputs.js';
import { type PhotoHeader, readPhoto } from './photo.js';

function readSheet(path: string, size: Size, classes: string[] | undefined): Sheet {
  if (formatOf(path) === 'txt') return readYolo(path, size, classes);
  if (formatOf(path) === 'xml') return readVoc(path);
  if (formatOf(path) === 'json') return readLabelme(path);
  throw invalid(`${path} must be YOLO's .txt, PASCAL VOC's .xml or labelme's .json`);
}

const boxOf = ({ pieces }: Shape) => boxAround(pieces.flat());

/** The job's file, with its shapes on the upright photo. */
function readShapes({ files, settings }: Job, photo: PhotoHeader) {
  if (!files.boxes) throw invalid('it has no boxes: give --boxes');
  const classes = settings.classes ? readClasses(String(settings.classes)) : undefined;
  const sheet = readSheet(
    files.boxes,
    turnedSize(photo, settings.orientation === 'stored' ? photo.orientation : 1),
    classes,
  );
  const orientation = orientationOfBoxes(photo, sheet.stated, sheet.shapes.map(boxOf), settings.orientation);
  const upright = (point: number[]) => turnedPoint(point, turnedSize(photo, orientation), orientation);
  const shapes = grouped(sheet.shapes).map((shape) => ({
    ...shape,
    pieces: shape.pieces.map((piece) => piece.map(upright)),
  }));
  return { sheet, shapes, classes };
}

export const annotateCommand: Command = {
  purpose: 'Turn the boxes of YOLO, PASCAL VOC or labelme files into polygons',
  operands: ['photo'],
  companions: { boxes: { extensions: /\.(txt|xml|json)$/i, mayOmitRole: true } },
  isLean: true,
  suffix: '',
  formats: { txt: "YOLO's polygons", json: "labelme's polygons" },
  options: {
    boxes: {
      value: 'PATH',
      help: "A photo's .txt, .xml or .json, or a folder of them (default: beside the photo)",
    },
    classes: { value: 'FILE', help: "The names of YOLO's classes, one on each line" },
    replace: { help: 'Also cut polygons afresh, from the box around each' },
    ...toleranceOption,
    ...orientationOption,
    ...cutOptions,
  },
  notes: 'Each output has the name of its photo, so -o must be given. For a COCO file, see cutout --coco.',
  examples: ['images --boxes labels -o polygons', 'JPEGImages --boxes Annotations --format json -o labelme'],

  async check(settings) {
    checkOrientation(settings);
    if (settings.classes) readClasses(String(settings.classes));
    await checkSolverOptions(settings);
  },

  inspect(job, photo) {
    const { shapes, classes } = readShapes(job, photo);
    if (job.outputs.some((path) => formatOf(path) === 'txt')) yoloText(shapes, photo, classes);
  },

  async solve(job, { threads }) {
    const { files, settings } = job;
    const photo = await readPhoto(files.input);
    const { sheet, shapes, classes } = readShapes(job, photo);
    const boxed = shapes.filter(
      ({ kind }) => kind === 'rectangle' || (kind === 'polygon' && settings.replace),
    );
    const targets = boxed.map((shape) => ({ box: boxOf(shape) }));
    const results = await cutBoxes(photo, targets, { ...solverOptions(settings), threads }, (mask) =>
      polygonsOf(mask, settings),
    );
    const faults: string[] = [];
    for (const [index, result] of results.entries()) {
      const shape = boxed[index];
      if ('error' in result)
        faults.push(`object ${shapes.indexOf(shape) + 1} ('${shape.label}') stays a box: ${result.error}`);
      else Object.assign(shape, { kind: 'polygon', pieces: result.map(pairsOf) });
    }
    return {
      summary: {
        width: photo.width,
        height: photo.height,
        objects: shapes.length,
        cut: boxed.length - faults.length,
      },
      faults,
      encode(format, path) {
        if (format === 'txt') return yoloText(shapes, photo, classes);
        return labelmeText(
          { ...sheet, shapes },
          photo,
          relative(dirname(path), files.input).replaceAll('\\', '/'),
        );
      },
    };
  },
};
