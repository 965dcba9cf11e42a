// Masks and scribbles as tools and people really save them.
import { decode, encode } from 'fast-png';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { picture, succeeded, workspace } from './cli-support.js';
import { drawn } from './drawings.js';
import { overlap, scene } from './scenes.js';

const { image, truth, box } = scene();
const photo = await picture(image).png().toBuffer();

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
    'a layer of 45% opacity': () => sharp(layer).linear([1, 1, 1, 0.45], [0, 0, 0, 0]).png(),
    'a layer of 16 bits': () => sharp(layer).toColourspace('rgb16').png(),
    'a palette that an editor made': () =>
      sharp(layer).flatten({ background: 'white' }).png({ palette: true }),
    '16-bit label numbers': () => ({
      toBuffer: () => encode({ ...image, data: Uint16Array.from(numbers), depth: 16, channels: 1 }),
    }),
    'label numbers on 255': () => picture({ ...image, data: numbers.map((number) => number || 255) }).png(),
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

  test('that cannot be found are refused, even beside a box', async () => {
    const { run } = await workspace({ 'a.png': photo, 'm.png': photo });
    expect(await run(`cutout a.png --marks m.png --box ${Object.values(box)}`)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('m.png has no strokes'),
    });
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

// The smaller of two discs is meant, so that ignoring a mask cannot give the right answer.
const small = '<circle cx="310" cy="90" r="45"/>';
const discs = await drawn(
  `<rect width="400" height="300" fill="#2850a0"/><circle cx="150" cy="160" r="90" fill="#d23c32"/><g fill="#e6d23c">${small}</g>`,
);
const { mask: meant, ...size } = await discs.maskOf(small);
const plane = (Values, valueOf) => ({
  ...size,
  channels: 1,
  data: Values.from(meant, (inside, pixel) => valueOf(!!inside, pixel)),
});
const colours = (inside, outside) => ({
  ...size,
  channels: inside.length,
  data: Uint8Array.from([...meant].flatMap((value) => (value ? inside : outside))),
});
const vocPalette = Array.from({ length: 256 }, (_, i) =>
  i === 255 ? [224, 224, 192] : [0, 1, 2].map((c) => 128 * ((i >> c) & 1) + 64 * ((i >> (c + 3)) & 1)),
);
const white = plane(Uint8Array, (inside) => 255 * inside);

describe('a mask', () => {
  const kinds = {
    palette: encode({
      ...plane(Uint8Array, (inside, pixel) => (pixel < 9 ? 255 : 4 * inside)),
      palette: vocPalette,
    }),
    'last-index': encode({ ...white, palette: vocPalette }),
    noisy: encode(plane(Uint8Array, (inside, pixel) => (inside ? 255 : pixel % 3))),
    'one-stray': encode(plane(Uint8Array, (inside, pixel) => (pixel === 9 ? 1 : 255 * inside))),
    'black-and-white-cut-out': encode({
      ...size,
      channels: 2,
      data: Uint8Array.from([...meant].flatMap((alpha, pixel) => [255 * ((pixel >> 2) & 1), alpha])),
    }),
    'two-colours': picture(colours([0, 0, 200], [0, 0, 0]))
      .png({ palette: true, colours: 2 })
      .toBuffer(),
    'red-on-black': picture(colours([255, 0, 0], [0, 0, 0]))
      .jpeg()
      .toBuffer(),
    'red-on-white': encode(colours([255, 0, 0], [255, 255, 255])),
    overlay: encode(colours([0, 255, 0, 100], [0, 0, 0, 0])),
    class: encode(plane(Uint8Array, (inside) => 15 * inside)),
    instances: encode(plane(Uint8Array, (inside, pixel) => inside * (pixel % 400 < 310 ? 1 : 7))),
    'deep-class': encode({ ...plane(Uint16Array, (inside) => 3 * inside), depth: 16 }),
    'deep-soft': picture(white).blur(4).toColourspace('grey16').png().toBuffer(),
    dim: picture(white).blur(4).linear(0.3).png().toBuffer(),
    'one-clear-pixel': encode({
      ...colours([255, 255, 255, 255], [0, 0, 0, 255]),
      data: colours([255, 255, 255, 255], [0, 0, 0, 255]).data.fill(0, 0, 4),
    }),
  };
  const batch = (masks, photoOf) =>
    workspace(
      Object.fromEntries(
        Object.entries(masks).flatMap(([name, bytes]) => [
          [`in/${name}.png`, photoOf(name)],
          [`masks/${name}.png`, bytes],
        ]),
      ),
    );
  const discsFile = picture(discs.image).png().toBuffer();

  async function expectAllRight(masks, photoOf) {
    const { run, alpha } = await batch(masks, photoOf);
    expect(await run('cutout in --prior masks -o out')).toMatchObject(succeeded);
    for (const name of Object.keys(masks))
      expect(overlap(await alpha(`out/${name}.cutout.png`), meant), name).toBeGreaterThan(0.95);
  }

  test('means the same in every form', () => expectAllRight(kinds, () => discsFile));

  test('may be upright, or as the photo is stored', () => {
    const stored = (source, name) => picture(source).rotate({ 3: 180, 6: 270, 8: 90 }[name[0]]);
    const names = ['3-stored', '3-upright', '6-stored', '6-upright', '8-stored'];
    const masks = names.map((name) => [
      name,
      (name.endsWith('stored') ? stored(white, name) : picture(white)).png().toBuffer(),
    ]);
    return expectAllRight(Object.fromEntries(masks), (name) =>
      stored(discs.image, name)
        .withMetadata({ orientation: Number(name[0]) })
        .jpeg({ quality: 95 })
        .toBuffer(),
    );
  });

  test('is refused when its meaning is not clear', async () => {
    const masks = {
      blank: encode(plane(Uint8Array, () => 0)),
      inverse: encode(plane(Uint8Array, (inside) => (inside ? 1 : 255))),
      margin: encode({
        ...size,
        channels: 4,
        data: colours([255, 0, 0, 255], [0, 0, 0, 255]).data.fill(0, 0, 4 * 4000),
      }),
      photo,
      sideways: picture(white).rotate(90).png().toBuffer(),
      trimap: encode(plane(Uint8Array, (inside, pixel) => (pixel < 400 ? 3 : 2 - inside))),
    };
    const { code, stderr } = await (
      await batch(masks, () => discsFile)
    ).run('cutout in --prior masks -o out -j 1');
    const said = [
      /blank.png is blank/,
      /the numbers 1, 255, and no 0/,
      /margin.png is partly transparent/,
      /photo.png is in colour/,
      /sideways.png is 300×400.*turn it/,
      /has the numbers 1, 2, 3, and no 0/,
    ];
    expect([code, stderr.trim().split('\n')]).toEqual([1, said.map((line) => expect.stringMatching(line))]);
  });
});

test('a class keeps its number in every file of a batch', async () => {
  const centres = { ground: [20, 280], red: [150, 160], yellow: [310, 90] };
  /** Squares of these radii, in which `valueOf` gives each object's value. */
  const dabs = (radii, canvas, valueOf) =>
    [...meant.keys()].map((pixel) => {
      const name = Object.keys(radii).find(
        (key) =>
          Math.max(Math.abs((pixel % 400) - centres[key][0]), Math.abs(pixel / 400 - centres[key][1])) <
          radii[key],
      );
      return name ? valueOf[name] : canvas;
    });
  const numbers = { ground: 0, red: 15, yellow: 7 };
  const paints = { ground: [0, 0, 255], red: [255, 0, 0], yellow: [0, 255, 0] };
  const painted = (radii) =>
    encode({ ...size, channels: 3, data: Uint8Array.from(dabs(radii, [255, 255, 255], paints).flat()) });
  const indices = {
    ...size,
    channels: 1,
    data: Uint8Array.from(dabs({ ground: 15, red: 9, yellow: 12 }, 255, numbers)),
  };
  const marks = {
    a: painted({ ground: 18, red: 6, yellow: 12 }),
    b: painted({ ground: 8, yellow: 20 }),
    grey: encode(indices),
    palette: encode({ ...indices, palette: vocPalette }),
  };
  const file = picture(discs.image).png().toBuffer();
  const { run, read } = await workspace(
    Object.fromEntries(
      Object.entries(marks).flatMap(([name, bytes]) => [
        [`${name}.png`, file],
        [`${name}.marks.png`, bytes],
      ]),
    ),
  );
  expect(await run('segment . -o out')).toMatchObject(succeeded);
  const labelsIn = (name) =>
    Object.values(centres).map(([x, y]) => decode(read(`out/${name}.labels.png`)).data[400 * y + x]);
  expect([labelsIn('grey'), labelsIn('palette')]).toEqual([Object.values(numbers), Object.values(numbers)]);
  const [ground, red, yellow] = labelsIn('a');
  expect([new Set([ground, red, yellow]).size, labelsIn('b')]).toEqual([3, [ground, ground, yellow]]);
});

test('many large class numbers stay apart, and palettes that disagree are numbered by colour', async () => {
  const stripes = (valueOf) => ({
    ...image,
    channels: 1,
    data: truth.map((_, pixel) => (pixel < 96 * 6 ? valueOf(pixel % 96) : 0)),
  });
  const [black, red, blue] = [
    [0, 0, 0],
    [255, 0, 0],
    [0, 0, 255],
  ];
  const { run, read } = await workspace({
    ...Object.fromEntries(['a', 'b', 'many'].map((name) => [`${name}.png`, photo])),
    'a.marks.png': encode({ ...stripes((x) => (x < 48 ? 1 : 2)), palette: [black, red, blue] }),
    'b.marks.png': encode({ ...stripes((x) => (x < 48 ? 2 : 1)), palette: [black, blue, red] }),
    'many.marks.png': encode(stripes((x) => (x < 90 ? 1 + Math.floor(x / 5) : 130))),
  });
  expect(await run('segment . -o out')).toMatchObject(succeeded);
  const [a, b, many] = ['a', 'b', 'many'].map((name) => decode(read(`out/${name}.labels.png`)).data);
  expect([a[0], a[95], new Set(many).size, many[95]]).toEqual([b[0], b[95], 19, 130]);
});
