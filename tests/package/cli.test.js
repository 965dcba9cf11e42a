import { readdirSync, symlinkSync } from 'node:fs';
import { decode, encode } from 'fast-png';
import { cutout, fromCocoRle } from 'histocut';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { jsonLines, picture, succeeded, workspace } from './cli-support.js';
import { drawn } from './drawings.js';
import { room } from './fit-scenes.js';
import { area, overlap, randomBytes, scene } from './scenes.js';
import { differences } from './support.js';

const { image, truth, box } = scene();
const photo = await picture(image).png().toBuffer();
const bbox = Object.values(box);
const { mask } = await cutout(image, { box });

test('a box gives the mask of the API, in every format', async () => {
  const { run, read, alpha } = await workspace({ 'Été 1.PNG': photo });
  const outputs = ['new/é a.PNG', 'a.webp', 'a.json', 'a.svg'];
  const result = await run([
    'cutout',
    'Été 1.PNG',
    '--box',
    `${bbox}`,
    '--json',
    ...outputs.flatMap((name) => ['-o', name]),
  ]);
  expect(result).toMatchObject(succeeded);
  expect(JSON.parse(result.stdout)).toMatchObject({
    input: 'Été 1.PNG',
    outputs,
    width: 96,
    area: area(mask),
  });
  expect(differences(await alpha(outputs[0]), mask)).toBe(0);
  expect(differences(await alpha('a.webp'), mask)).toBe(0);
  expect(differences((await fromCocoRle(JSON.parse(read('a.json')))).mask, mask)).toBe(0);
  expect(overlap(await alpha('a.svg'), mask)).toBe(1);
});

test('a box is in the upright photo, and may start outside it', async () => {
  const turned = picture(image).rotate(270).withMetadata({ orientation: 6 }).jpeg({ quality: 95 });
  const { run, alpha } = await workspace({ 'a.jpg': turned.toBuffer() });
  expect(await run('cutout a.jpg --box -4,9,88,54')).toMatchObject(succeeded);
  expect(overlap(await alpha('a.cutout.png'), truth)).toBeGreaterThan(0.9);
});

test('a small rough mask is refined, and written softly in greys', async () => {
  const rough = picture({ ...image, data: truth })
    .resize(24, 18)
    .png();
  const { run, read } = await workspace({ 'a.png': photo, 'rough.png': rough.toBuffer() });
  expect(await run('cutout a.png --prior rough.png --soft --mask -o mask.png')).toMatchObject(succeeded);
  const { data, channels } = decode(read('mask.png'));
  expect(channels).toBe(1);
  expect(
    overlap(
      data.map((value) => value >> 7),
      truth,
    ),
  ).toBeGreaterThan(0.95);
});

describe('scribbles', () => {
  const strokes = (object, background) =>
    Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg" width="96" height="72" fill="none" stroke-width="4.5">
      <path d="M38 32L58 40" stroke="${object}"/><path d="M6 66L5 5L90 6" stroke="${background}"/></svg>`);
  const layer = strokes('#22b14c', '#ed1c24');
  const overPhoto = () => sharp(photo).composite([{ input: layer }]);
  const numbers = truth.map((inside, pixel) => (pixel % 97 ? 0 : inside ? 2 : 1));
  const kinds = {
    'a transparent layer': () => sharp(layer).png(),
    white: () => sharp(layer).flatten({ background: 'white' }).png(),
    black: () => sharp(layer).flatten().png(),
    'the photo': () => overPhoto().png(),
    'the photo, as a JPEG': () => overPhoto().jpeg({ quality: 85 }),
    'label numbers': () => picture({ ...image, data: numbers }).png(),
  };

  test.each(Object.keys(kinds))('on %s work for cutout and segment', async (kind) => {
    const { run, read, alpha } = await workspace({ 'a.png': photo, marks: kinds[kind]().toBuffer() });
    expect(await run('cutout a.png --marks marks')).toMatchObject(succeeded);
    expect(overlap(await alpha('a.cutout.png'), truth)).toBeGreaterThan(0.95);
    expect(await run('segment a.png --marks marks -o b.png -o b.json')).toMatchObject(succeeded);
    const { data } = decode(read('b.png'));
    const object = data[36 * 96 + 48];
    expect(
      overlap(
        data.map((label) => label === object),
        truth,
      ),
    ).toBeGreaterThan(0.95);
    expect(JSON.parse(read('b.json'))).toHaveLength(2);
  });

  test('in other colours are refused until the colours are named', async () => {
    const { run, alpha } = await workspace({
      'a.png': photo,
      'm.png': sharp(strokes('red', 'blue')).png().toBuffer(),
    });
    expect(await run('cutout a.png --marks m.png')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/m\.png.*#0000ff.*green/),
    });
    expect(await run('cutout a.png --marks m.png --object-color red --background-color blue')).toMatchObject(
      succeeded,
    );
    expect(overlap(await alpha('a.cutout.png'), truth)).toBeGreaterThan(0.95);
  });
});

describe('a batch', () => {
  test('goes on past bad files, in threads, and leaves no partial output', async () => {
    const { run, path, alpha } = await workspace({
      'in/a.png': photo,
      'in/a.box.txt': `\uFEFF${bbox.join(' ')}\r\n`,
      'in/cut short.png': photo.subarray(0, 900),
      'in/text.jpg': 'not an image',
      'in/unmarked.png': photo,
      'in/É.PNG': photo,
      'in/É.box.txt': `${bbox}`,
    });
    const { code, stdout, stderr } = await run('cutout in -o out -j 2 --json');
    expect(code).toBe(1);
    for (const name of ['cut short.png', 'text.jpg']) expect(stderr).toContain(name);
    expect(jsonLines(stdout).flatMap(({ error }) => error?.code ?? [])).toEqual(
      Array(2).fill('invalid-input'),
    );
    expect(readdirSync(path('out')).sort()).toEqual(['a.cutout.png', 'unmarked.cutout.png', 'É.cutout.png']);
    expect(differences(await alpha('out/É.cutout.png'), mask)).toBe(0);
  });

  test('cuts the subjects of a plain folder, and lists the doubtful ones', async () => {
    const noise = picture({ ...image, data: truth.map(randomBytes(1)) }).png();
    const { run, alpha } = await workspace({ 'in/a.png': photo, 'in/noise.png': noise.toBuffer() });
    const result = await run('cutout in -o out');
    expect(result).toMatchObject(succeeded);
    expect(result.stdout.split('Doubtful')[1]).toMatch(/:\n +0\.\d\d +in.noise\.png\n$/);
    expect(overlap(await alpha('out/a.cutout.png'), truth)).toBeGreaterThan(0.97);
  });

  test('does not cut the subject in place of scribbles that are missing', async () => {
    const { run } = await workspace({ 'in/a.png': photo, 'marks/b.png': photo });
    expect(await run('cutout in --marks marks -o out')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/a\.png.*--marks has no file/),
    });
  });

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
    for (const cause of ['annotation 3', 'says 72×96', 'annotation 5']) expect(stderr).toContain(cause);
    const written = JSON.parse(read('masks.json'));
    const { segmentation } = written.annotations[0];
    annotations[0] = { ...annotations[0], segmentation, area: area(mask) };
    expect(written).toEqual({ info: { year: 1 }, images, annotations });
    expect(differences((await fromCocoRle(segmentation)).mask, mask)).toBe(0);
  });
});

test('no input is overwritten, by any path', async () => {
  const { run, path, read } = await workspace({
    'a.png': photo,
    'm.png': photo,
    'c.json': '{"images":[],"annotations":[]}',
  });
  symlinkSync('.', path('link'));
  for (const args of [
    'a.png -o ./a.png',
    'a.png -o link/a.png',
    'a.png --prior m.png -o m.png',
    '--coco c.json -o c.json',
  ]) {
    expect(await run(`cutout ${args}`)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('is an input'),
    });
  }
  expect(read('a.png').equals(photo) && read('m.png').equals(photo)).toBe(true);
});

test('stereo writes the disparity of a shifted view', async () => {
  const texture = { data: new Uint8Array(100 * 48).map(randomBytes(1)), width: 100, height: 48 };
  const view = (left) => picture(texture).extract({ left, top: 0, width: 90, height: 48 }).png().toBuffer();
  const { run, read } = await workspace({ 'l/a.png': view(0), 'r/a.png': view(5) });
  const range = '--min-disparity -2 --max-disparity 12';
  expect(
    await run(`stereo l/a.png r/a.png ${range} --fx 100 --baseline 0.1 -o d.png -o d.ply`),
  ).toMatchObject(succeeded);
  expect(decode(read('d.png')).data[24 * 90 + 45] / 256).toBeCloseTo(5, 0);
  expect(read('d.ply').readFloatLE(read('d.ply').length - 7 - 15 * 2000)).toBeCloseTo(2, 0);
  expect(await run(`stereo l r ${range} --method sgm -o out`)).toMatchObject(succeeded);
  expect(read('out/a.disparity.pfm').readFloatLE(12 + 4 * (24 * 90 + 45))).toBeCloseTo(5, 0);
});

test('planes finds the walls of a room, and refuses a picture as depth', async () => {
  const { depth, options, truth: walls } = room({ width: 160 });
  const { run, read } = await workspace({
    'd.png': encode({ ...depth, depth: 16, channels: 1 }),
    'a.png': photo,
  });
  expect(await run(`planes d.png --fx ${options.fx} -o p.png -o p.json -o p.ply`)).toMatchObject(succeeded);
  expect(JSON.parse(read('p.json')).planes).toHaveLength(3);
  expect(differences(decode(read('p.png')).data, walls)).toBeLessThan(walls.length / 20);
  expect(String(read('p.ply'))).toContain(`element vertex ${area(walls)}\n`);
  expect(await run('planes a.png')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/a\.png.*16-bit/),
  });
});

test.each([
  ['paint', /no command 'paint'/],
  ['cutout', /needs <photo>/],
  ['cutout a.png --bocks 1', /--bocks/],
  ['cutout a.png --box 1,2,3', /four numbers/],
  ['cutout a.png --smoothness much', /'much'/],
  ['cutout a.png -o a.jpg', /cannot write '\.jpg'/],
  ['stereo a.png b.png -o a.ply', /--baseline/],
])('`%s` is a usage error', async (args, message) => {
  const { run } = await workspace();
  expect(await run(args)).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
});

test('the help has examples', async () => {
  const { run } = await workspace();
  expect((await run('--help')).stdout).toContain('histocut planes depth.png');
  expect((await run('stereo --help')).stdout).toMatch(/Examples:[^]*--max-disparity N/);
});
