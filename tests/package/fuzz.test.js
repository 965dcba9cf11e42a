// Feeds damaged files to the readers that are written in TypeScript. Each must read the file or refuse it with a message.
// FUZZ_ROUNDS makes the run longer, and FUZZ_SEED makes it another.
import { writeFileSync } from 'node:fs';
import { createEditor, createLabelEditor, fromCocoRle, fromPolygons } from 'histocut';
import { expect, test } from 'vitest';
import { planCoco } from '../../wasm/src/cli/annotations/coco-plan.ts';
import { grouped, labelmeText, readLabelme } from '../../wasm/src/cli/annotations/labelme.ts';
import { readVoc } from '../../wasm/src/cli/annotations/voc.ts';
import { readYolo, yoloText } from '../../wasm/src/cli/annotations/yolo.ts';
import { splitMpo } from '../../wasm/src/files/mpo.ts';
import { workspace } from './cli-support.js';
import { toMpo } from './outdoors.js';
import { click, randomBytes, scene } from './scenes.js';

const rounds = Number(process.env.FUZZ_ROUNDS ?? 400);
const nextByte = randomBytes(Number(process.env.FUZZ_SEED ?? 1));
const below = (bound) => (256 * nextByte() + nextByte()) % bound;
const oneOf = (items) => items[below(items.length)];

const oddValues = [
  null,
  true,
  0,
  -1,
  0.5,
  1e9,
  2 ** 32,
  1e308,
  '',
  '7',
  'x',
  [],
  [[]],
  [null],
  [1, 2],
  {},
  { toString: 1 },
];
const oddWords = [
  '',
  '-',
  'NaN',
  '1e999',
  '0x10',
  '\n',
  '\r',
  '<',
  '</object>',
  '<object/>',
  '<a b="',
  '&#0;',
  '\0',
  '[',
  '"',
];

/** A copy in which one value, somewhere within, is replaced or missing. */
function withOddValue(value) {
  const keys = Object(value) === value ? Object.keys(value) : [];
  if (keys.length === 0 || below(8) === 0) return oneOf(oddValues);
  const key = oneOf(keys);
  const copy = Array.isArray(value) ? [...value] : { ...value };
  if (below(8) > 0) copy[key] = withOddValue(value[key]);
  else if (Array.isArray(copy)) copy.splice(key, 1);
  else delete copy[key];
  return copy;
}

function withOddWord(text) {
  const [at, other] = [below(text.length + 1), below(text.length + 1)];
  const inserted = below(2) ? oneOf(oddWords) : text.slice(other, other + below(40));
  return text.slice(0, at) + inserted + text.slice(at + below(2) * below(12));
}

const again = (change, value) => (below(3) ? change(value) : again(change, change(value)));
const damagedJson = (value) =>
  below(4) ? JSON.stringify(again(withOddValue, value)) : withOddWord(JSON.stringify(value));

/** Expects that some inputs are read and some refused, and that nothing else happens. */
async function fuzz(
  damage,
  read,
  isRefusal = ({ code }) => code === 'invalid-input' || code === 'too-large',
) {
  const outcomes = new Set();
  for (let round = 0; round < rounds; round++) {
    const input = damage();
    try {
      await read(input);
      outcomes.add('read');
    } catch (error) {
      if (!isRefusal(error)) expect.fail(`${error.stack}\nfrom ${JSON.stringify(input)}`);
      outcomes.add('refused');
    }
  }
  expect([...outcomes].sort()).toEqual(['read', 'refused']);
}

async function fuzzFile(damage, read) {
  const path = (await workspace()).path('file');
  await fuzz(damage, (text) => (writeFileSync(path, text), read(path)));
}

const size = { width: 96, height: 72 };

function writeBothWays(sheet) {
  expect(() => JSON.parse(labelmeText(sheet, size, 'a.jpg').replace(/\bNaN|-?Infinity/g, '0'))).not.toThrow();
  expect(yoloText(grouped(sheet.shapes), size, ['cat', 'dog', '0', '1'])).toMatch(/^[\d. \n]*$/);
}

const slow = { timeout: 0 };

test('YOLO', slow, () =>
  fuzzFile(
    () => again(withOddWord, '0 0.5 0.5 0.2 0.3\n1 0.1 0.1 0.9 0.2 0.4 0.8\n1 0.4 0.4 0.1 0.1 0.97\n'),
    (path) => writeBothWays(readYolo(path, size, ['cat', 'dog'])),
  ),
);

test('PASCAL VOC', slow, () => {
  const box = '<bndbox><xmin>3</xmin><ymin>4</ymin><xmax>50</xmax><ymax>60</ymax></bndbox>';
  const text = `<annotation><size><width>96</width><height>72</height></size><object><name>cat</name>${box}</object></annotation>`;
  return fuzzFile(
    () => again(withOddWord, text),
    (path) => writeBothWays(readVoc(path)),
  );
});

test('labelme', slow, () => {
  const shape = (type, ...numbers) => ({
    label: 'cat',
    shape_type: type,
    group_id: 1,
    points: numbers.map((x, i) => [x, 10 * i * i]),
  });
  const shapes = [shape('rectangle', 3, 40), shape('polygon', 5, 50, 9), shape('polygon', 60, 80, 70)];
  return fuzzFile(
    () => damagedJson({ shapes, imageWidth: 96, imageHeight: 72 }),
    (path) => writeBothWays(readLabelme(path)),
  );
});

test('a COCO data set', slow, () => {
  const dataSet = {
    images: [{ id: 1, file_name: 'a.jpg', ...size }],
    annotations: [
      {
        id: 1,
        image_id: 1,
        bbox: [3, 4, 50, 60],
        iscrowd: 0,
        segmentation: [],
        attributes: { rotation: 10 },
      },
      { id: 2, image_id: 1, bbox: [3, 4, 5, 6], segmentation: [[3, 4, 8, 4, 8, 10, 3, 10]] },
    ],
  };
  return fuzzFile(
    () => damagedJson(dataSet),
    (path) => {
      const { jobs } = planCoco({ operands: [], outputs: [], settings: { coco: path } });
      for (const { coco } of jobs.keys())
        expect(coco.targets.flatMap(({ box }) => Object.values(box)).every(Number.isFinite)).toBe(true);
    },
  );
});

test('MPO', slow, async () => {
  const file = toMpo(...['first', 'second'].map((text) => Buffer.from(`\xff\xd8\xff\xda${text}`, 'latin1')));
  const damage = (bytes) =>
    below(6)
      ? bytes.with(below(Math.min(bytes.length, 120)), oneOf([0, 255, nextByte()]))
      : bytes.slice(0, 1 + below(bytes.length));
  await fuzz(
    () => again(damage, new Uint8Array(file)),
    (bytes) => expect(splitMpo(bytes)?.some((view) => view.length === 0)).toBeFalsy(),
    ({ message }) => message.startsWith('the MPO file'),
  );
});

test.each([
  ['cut-out', createEditor],
  ['labels', createLabelEditor],
])('the saved work of a %s editor', slow, async (_, create) => {
  const { image } = scene();
  const editor = await create(image);
  for (const label of [2, 1, 2]) await editor.paint(click(label, 20 * label, 36, 5));
  const saved = await editor.save();
  await fuzz(
    () =>
      below(2)
        ? again(withOddValue, saved)
        : { ...saved, steps: saved.steps.map((step) => (below(3) ? step : withOddWord(step))) },
    async (damaged) => {
      const reopened = await create(image, { saved: damaged });
      if (damaged !== null) expect(reopened.mask ?? reopened.labels).toEqual(editor.mask ?? editor.labels);
      reopened.dispose();
    },
  );
});

test.each([
  ['run lengths', fromCocoRle, [{ size: [4, 5], counts: [3, 4, 13], area: 4 }]],
  ['compressed run lengths', fromCocoRle, [{ size: [6, 4], counts: 'g01', area: 1 }]],
  ['polygons', fromPolygons, [[[3, 4, 50, 4, 30, 60]], size]],
])('%s', slow, (_, read, [first, ...others]) =>
  fuzz(
    () => [again(withOddValue, first), ...others.map((other) => (below(4) ? other : withOddValue(other)))],
    (given) => read(...given),
  ),
);
