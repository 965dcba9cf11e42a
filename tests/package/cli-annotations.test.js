// Annotation files in and out. Each output is held to what pycocotools, Ultralytics and Label Studio need of it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { cutout, fromCocoRle, fromPolygons } from 'histocut';
import { describe, expect, test } from 'vitest';
import { jsonLines, picture, succeeded, workspace } from './cli-support.js';
import { drawn } from './drawings.js';
import { area, overlap, scene } from './scenes.js';
import { differences, root } from './support.js';

const { image, truth, box } = scene();
const photo = await picture(image).png().toBuffer();
const bbox = Object.values(box);
const { mask } = await cutout(image, { box });

const dataSet = (images, annotations, more) => JSON.stringify({ ...more, images, annotations });
const masksIn = (bytes) =>
  Promise.all(JSON.parse(bytes).annotations.map(({ segmentation }) => fromCocoRle(segmentation)));

describe('COCO', () => {
  test("solves a COCO photo's boxes together", async () => {
    const discs = await drawn(`<rect width="400" height="300" fill="#2850a0"/>
      <circle cx="160" cy="150" r="80" fill="#d23c32"/><circle cx="230" cy="160" r="50" fill="#e6d23c"/>`);
    const annotations = [
      [74, 64, 212, 172],
      [175, 105, 110, 110],
    ].map((bbox, id) => ({ id, image_id: 1, bbox }));
    const { run, read } = await workspace({
      'a.png': picture(discs.image).png().toBuffer(),
      'boxes.json': JSON.stringify({ images: [{ id: 1, file_name: 'a.png' }], annotations }),
    });
    expect(await run('cutout --coco boxes.json -o masks.json')).toMatchObject(succeeded);
    const [back, front] = await Promise.all(
      JSON.parse(read('masks.json')).annotations.map(({ segmentation }) => fromCocoRle(segmentation)),
    );
    expect(overlap(back.mask, front.mask)).toBe(0);
    expect(
      overlap(front.mask, (await discs.maskOf('<circle cx="230" cy="160" r="50"/>')).mask),
    ).toBeGreaterThan(0.95);
  });

  test("turns a COCO file's boxes into masks, and keeps all else", async () => {
    const annotations = [
      { id: 1, image_id: 7, bbox, category_id: 3 },
      { id: 2, image_id: 7, bbox, iscrowd: 1 },
      { id: 3, image_id: 7, bbox: [0, 0, 0, 0] },
      { id: 4, image_id: 8, bbox },
      { id: 5, image_id: 9, bbox },
    ];
    const images = [
      { id: 7, file_name: 'day\\a.png' },
      { id: 8, file_name: 'day/a.png', width: 72, height: 96 },
    ];
    const { run, read } = await workspace({
      'in/day/a.png': photo,
      'boxes.json': `\uFEFF${JSON.stringify({ info: { year: 1 }, images, annotations })}`,
    });
    const { code, stderr } = await run('cutout in --coco boxes.json -o masks.json');
    expect(code).toBe(1);
    for (const cause of ['annotation 3', 'say 72×96', 'annotation 5']) expect(stderr).toContain(cause);
    const written = JSON.parse(read('masks.json'));
    const { segmentation } = written.annotations[0];
    annotations[0] = { ...annotations[0], segmentation, area: area(mask) };
    expect(written).toEqual({ info: { year: 1 }, images, annotations });
    expect(differences((await fromCocoRle(segmentation)).mask, mask)).toBe(0);
  });

  test('keeps numbers as they are spelled, and what someone drew', async () => {
    const other = '"hash":1234567890123456789,"score":NaN,"far":-Infinity,"note":"NaN \\" NaN","weight":1.0';
    const drawnOne = `{"id":2,"image_id":9007199254740993,"bbox":[${bbox}],"segmentation":[[30.0,20,70,20,50,50]]}`;
    const { run, read } = await workspace({
      'a.png': photo,
      'c.json': `{"images":[{"id":9007199254740993,"file_name":"a.png"},{"id":9007199254740992,"file_name":"b.png"}],"annotations":[
        {"id":1,"image_id":9007199254740993,${other},"bbox":[12.0,9,72,54],"segmentation":[[12,9,84,9,84,63,12,63]]},${drawnOne}]}`,
    });
    expect(await run('cutout --coco c.json -o d.json')).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/1 of its.*--replace/),
    });
    for (const kept of [other, drawnOne, '"bbox":[12.0,9,72,54],"segmentation":{"size"'])
      expect(String(read('d.json'))).toContain(kept);
    await run('cutout --coco c.json --replace --method onecut -o d.json');
    expect(String(read('d.json')).match(/"counts"/g)).toHaveLength(2);
  });

  test('writes polygons on request: flat lists of at least three points', async () => {
    const { run, read } = await workspace({
      'a.png': photo,
      'c.json': dataSet([{ id: 1, file_name: 'a.png' }], [{ id: 1, image_id: 1, bbox, segmentation: [] }]),
    });
    expect(await run('cutout --coco c.json --polygons -o d.json')).toMatchObject(succeeded);
    const [{ segmentation }] = JSON.parse(read('d.json')).annotations;
    expect(
      segmentation.every((ring) => ring.length >= 6 && ring.length % 2 === 0 && ring.every(Number.isFinite)),
    ).toBe(true);
    expect(overlap((await fromPolygons(segmentation, image)).mask, mask)).toBeGreaterThan(0.95);
  });

  test("cuts CVAT's rotated boxes rotated, and refuses one in fractions alone", async () => {
    const bar = '<rect x="80" y="130" width="240" height="40" transform="rotate(50 200 150)"/>';
    const rod = await drawn(
      `<rect width="400" height="300" fill="#2850a0"/><g fill="#d23c32">${bar}<circle cx="280" cy="90" r="35"/></g>`,
    );
    const annotations = [
      { id: 1, image_id: 1, bbox: [72, 122, 256, 56], attributes: { rotation: 50 } },
      { id: 2, image_id: 1, bbox: [0.1, 0.1, 0.5, 0.5] },
    ];
    const { run, read } = await workspace({
      'a.png': picture(rod.image).png().toBuffer(),
      'c.json': dataSet([{ id: 1, file_name: 'a.png' }], annotations),
    });
    expect(await run('cutout --coco c.json -o d.json')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/annotation 2: .*fractions/),
    });
    const cut = await fromCocoRle(JSON.parse(read('d.json')).annotations[0].segmentation);
    expect(overlap(cut.mask, (await rod.maskOf(bar)).mask)).toBeGreaterThan(0.95);
  });

  test("finds Label Studio's photos, and tells how boxes see a phone's", async () => {
    const phone = picture(image)
      .rotate(270)
      .withMetadata({ orientation: 6 })
      .jpeg({ quality: 95 })
      .toBuffer();
    const file = (name, own, more) =>
      dataSet([{ id: 1, file_name: name, width: 72, height: 96 }], [{ id: 1, image_id: 1, bbox: own }], more);
    const { run, read } = await workspace({
      'in/my photo.jpg': phone,
      'studio.json': file('/data/upload/3/0a1b2c3d-my%20photo.jpg', [20, 14, 53, 44], {
        info: { contributor: 'Label Studio' },
      }),
      'stored.json': file('my photo.jpg', [9, 12, 54, 72]),
      'unclear.json': file('my photo.jpg', [20, 14, 50, 44]),
    });
    for (const name of ['studio', 'stored'])
      expect((await run(`cutout in --coco ${name}.json`)).code).toBe(0);
    expect(JSON.parse(read('studio.cutout.json')).images).toMatchObject([{ width: 96, height: 72 }]);
    expect(overlap((await masksIn(read('studio.cutout.json')))[0].mask, truth)).toBeGreaterThan(0.9);
    expect(
      overlap((await masksIn(read('stored.cutout.json')))[0].mask, scene({ width: 72, height: 96 }).truth),
    ).toBeGreaterThan(0.9);
    expect(await run('cutout in --coco unclear.json')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('--orientation upright'),
    });
  });

  test('keeps finished work when it is interrupted, and a rerun goes on', async () => {
    const ids = [...Array(24).keys()];
    const { run, read, path } = await workspace({
      'a.png': photo,
      'c.json': dataSet(
        ids.map((id) => ({ id, file_name: 'a.png' })),
        ids.map((id) => ({ id, image_id: id, bbox })),
      ),
    });
    const args = 'cutout --coco c.json -o d.json --json -j 1';
    const child = spawn(process.execPath, [join(root, 'dist/node/cli.js'), ...args.split(' ')], {
      cwd: path('.'),
    });
    child.stdout.once('data', () => child.kill('SIGINT'));
    expect(await once(child, 'exit')).toEqual([130, null]);
    const finished = JSON.parse(read('d.json')).annotations.filter(({ segmentation }) => segmentation).length;
    expect([finished > 0, readdirSync(path('.')).sort()]).toEqual([true, ['a.png', 'c.json', 'd.json']]);
    expect(jsonLines((await run(args)).stdout)).toHaveLength(ids.length - finished);
    expect(Object.keys(JSON.parse(read('d.json')))).toEqual(['images', 'annotations']);
    for (const cut of await masksIn(read('d.json'))) expect(differences(cut.mask, mask)).toBe(0);
  });

  test('a run that cuts nothing leaves the earlier output', async () => {
    const { run, read } = await workspace({
      'd.json': 'earlier',
      'c.json': dataSet([{ id: 1, file_name: 'a.png' }], [{ id: 1, image_id: 1, bbox }]),
    });
    expect([(await run('cutout mistyped --coco c.json -o d.json')).code, String(read('d.json'))]).toEqual([
      1,
      'earlier',
    ]);
  });

  test('finds that it cannot write before it solves', async () => {
    const { run } = await workspace({
      'a.png': photo,
      'c.json': dataSet([{ id: 1, file_name: 'a.png' }], [{ id: 1, image_id: 1, bbox }]),
    });
    const { code, stdout } = await run('cutout --coco c.json -o a.png/d.json --json');
    expect([code, jsonLines(stdout)]).toMatchObject([
      1,
      [{ error: { message: expect.stringContaining('cannot be written') } }],
    ]);
  });
});

describe('annotate', () => {
  const triangle = [
    [1, 1],
    [9, 1],
    [1, 9],
  ];
  const files = {
    'in/yolo.png': photo,
    'in/voc.png': photo,
    'in/labelme.png': photo,
    'boxes/yolo.txt': '\uFEFF1 0.5 0.5 0.75 0.75 0.93\r\n\r\n',
    'boxes/voc.xml': `<?xml version="1.0"?><annotation><size><width>96</width><height>72</height></size><object><name>R&amp;D &#233;gg</name>
      <bndbox><xmin>13</xmin><ymin>10.0</ymin><xmax>84</xmax><ymax>63</ymax></bndbox></object></annotation>`,
    'boxes/labelme.json': JSON.stringify({
      flags: { checked: true },
      shapes: [
        {
          label: 'R&D égg',
          shape_type: 'rectangle',
          points: [
            [84, 63],
            [12, 9],
          ],
          description: 'mine',
        },
        { label: 'dot', shape_type: 'polygon', points: triangle },
      ],
    }),
    'classes.txt': 'dot\nR&D égg\n',
  };
  const names = ['yolo', 'voc', 'labelme'];

  test("writes YOLO's polygons: a line for each object, in fractions", async () => {
    const { run, read } = await workspace(files);
    expect(await run('annotate in --boxes boxes --classes classes.txt -o out')).toMatchObject(succeeded);
    for (const name of names) {
      const [[label, ...fractions], ...others] = String(read(`out/${name}.txt`))
        .trim()
        .split('\n')
        .map((line) => line.split(' ').map(Number));
      const ring = fractions.map((value, i) => value * (i % 2 ? 72 : 96));
      expect([label, others.map(([other]) => other)]).toEqual([1, name === 'labelme' ? [0] : []]);
      expect(overlap((await fromPolygons([ring], image)).mask, truth)).toBeGreaterThan(0.95);
    }
  });

  test("writes labelme's polygons, and keeps all else", async () => {
    const { run, read } = await workspace(files);
    expect(await run('annotate in --boxes boxes --classes classes.txt --format json -o out')).toMatchObject(
      succeeded,
    );
    for (const name of names) {
      const sheet = JSON.parse(read(`out/${name}.json`));
      expect(sheet).toMatchObject({
        version: expect.any(String),
        imagePath: `../in/${name}.png`,
        imageData: null,
        imageWidth: 96,
        imageHeight: 72,
      });
      expect(sheet.shapes[0]).toMatchObject({ label: 'R&D égg', shape_type: 'polygon', group_id: null });
      expect(overlap((await fromPolygons([sheet.shapes[0].points], image)).mask, truth)).toBeGreaterThan(
        0.95,
      );
    }
    expect(JSON.parse(read('out/labelme.json'))).toMatchObject({
      flags: { checked: true },
      shapes: [{ description: 'mine' }, { points: triangle }],
    });
  });

  test('refuses pixels in YOLO, names without numbers, and writing over the boxes', async () => {
    const { run } = await workspace({ ...files, 'pixels.txt': '0 48 36 72 54' });
    for (const [args, message] of [
      ['in/yolo.png --boxes pixels.txt -o out/', /line 1.*fractions of the photo/],
      ['in/voc.png --boxes boxes -o out/', /a number for 'R&D égg': give --classes/],
      ['in/yolo.png --boxes boxes -o boxes', /is an input/],
    ]) {
      expect(await run(`annotate ${args}`)).toMatchObject({
        code: 1,
        stderr: expect.stringMatching(message),
      });
    }
  });
});
