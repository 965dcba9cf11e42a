import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { decode, encode } from 'fast-png';
import { cutout, fromCocoRle } from 'histocut';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { jsonLines, picture, succeeded, workspace } from './cli-support.js';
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

  test('accounts for every file of a folder', async () => {
    const frames = [0, 1].map((shade) =>
      picture({ ...image, data: image.data.map((value) => value | shade) })
        .png()
        .toBuffer(),
    );
    const { run, path } = await workspace({
      'in/hair.color.jpg': photo,
      'in/b.jpe': photo,
      'in/b.cutout.png': photo,
      'in/pages.tif': Promise.all(frames).then((all) =>
        sharp(all, { join: { animated: true } })
          .tiff()
          .toBuffer(),
      ),
      'in/old.bmp': 'BM and then some pixels',
      'in/raw.cr2': '',
      'in/more/c.png': photo,
      'in/.DS_Store': '',
    });
    const { code, stderr } = await run('cutout in -o out');
    expect(readdirSync(path('out')).sort()).toEqual([
      'b.cutout.png',
      'hair.color.cutout.png',
      'pages.cutout.png',
    ]);
    const said = [
      /b.cutout.png: skipped/,
      /more: skipped/,
      /raw.cr2: skipped/,
      /old.bmp.*convert it to JPEG/,
      /pages.tif: it has 2 pages/,
    ];
    expect([code, stderr.trim().split('\n')]).toEqual([1, said.map((line) => expect.stringMatching(line))]);
  });

  test('does not cut the subject in place of scribbles that are missing', async () => {
    const { run } = await workspace({ 'in/a.png': photo, 'marks/b.png': photo });
    expect(await run(`cutout in --marks marks --box ${bbox} -o out`)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/a\.png.*--marks has no file/),
    });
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
    'a.png -o new/../a.png',
    'a.png -o new/../link/a.png',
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

test('a replaced output keeps its permissions, and a link stays one', async () => {
  const { run, path, alpha } = await workspace({ 'a.png': photo, 'private.png': 'old' });
  chmodSync(path('private.png'), 0o600);
  symlinkSync('private.png', path('link.png'));
  expect(await run(`cutout a.png --box ${bbox} -o link.png`)).toMatchObject(succeeded);
  expect([statSync(path('private.png')).mode & 0o777, lstatSync(path('link.png')).isSymbolicLink()]).toEqual([
    0o600,
    true,
  ]);
  expect(differences(await alpha('private.png'), mask)).toBe(0);
});

test('a finished picture is cropped, padded and outlined, and may be a JPEG', async () => {
  const { run, read } = await workspace({ 'a.png': photo });
  const args = `--box ${bbox} --crop --padding 10 --outline 4 --outline-color red --background #00f -o b.jpg`;
  expect(await run(`cutout a.png ${args}`)).toMatchObject(succeeded);
  const { data, info } = await sharp(read('b.jpg')).raw().toBuffer({ resolveWithObject: true });
  expect([info.width, info.height]).toEqual([48 + 28, 36 + 28]);
  const at = (x) => [0, 1, 2].map((c) => data[3 * (32 * info.width + x) + c] >> 7);
  expect([at(2), at(12)]).toEqual([
    [0, 0, 1],
    [1, 0, 0],
  ]);
});

test('a box in fractions of the photo is refused', async () => {
  const { run } = await workspace({ 'a.png': photo, 'a.box.txt': '0.125 0.125 0.75 0.75' });
  expect(await run('cutout a.png')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/fractions.*not in pixels/),
  });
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
  ['cutout a.png -o a.gif', /cannot write '\.gif'/],
  ['cutout a.png --bins 8 --bins 9', /--bins is given twice/],
  ['cutout a.png --bins 0', /bins is 0/],
  ['cutout a.png --method magic', /method is 'magic'/],
  ['cutout a.png --soft -o a.svg', /--soft does not apply to \.svg/],
  ['cutout a.png --mask --crop', /--crop does not go with --mask/],
  ['cutout a.png --background whit', /'whit'/],
  ['cutout a.png --background-color white', /there are none; --background fills/],
  ['cutout a.png --format webp -o b.png', /another extension/],
  ['annotate a.png', /needs -o/],
  ['cutout a.png --replace', /only with --coco/],
  ['cutout --coco a.json --soft', /--soft does not apply/],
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
