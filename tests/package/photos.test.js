// The default method on the demo's sample photos, which the network was not trained on. The outlines are
// model-labelled, and good to a few pixels.
import { join } from 'node:path';
import { cutout, readImage, segment } from 'histocut';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { picture } from './cli-support.js';
import { shapeMask } from './drawings.js';
import { click, overlap } from './scenes.js';
import { root } from './support.js';

const outlines = {
  astronaut:
    '200,22 240,16 280,38 301,80 293,115 270,135 256,172 285,195 305,235 345,268 365,345 310,385 282,440 280,512 55,512 24,440 24,370 42,280 112,208 116,182 145,155 183,149 156,105 156,60 180,44',
  coffee:
    '285,17 345,28 396,68 415,67 424,78 417,112 462,160 479,220 462,290 410,350 345,378 280,385 200,372 125,330 85,270 76,215 95,150 135,102 182,70 225,30',
  chelsea: '0,110 30,75 40,20 52,0 385,0 378,35 352,68 367,130 355,185 325,235 335,300 0,300',
  rocket: '322,126 332,140 334,180 336,300 334,406 309,406 310,180 311,142',
};

async function sample(name) {
  const image = await readImage(join(root, `web/src/photo/samples/${name}.webp`));
  return { image, truth: (await shapeMask(`<polygon points="${outlines[name]}"/>`, image)).mask };
}

const boxOf = (x, y, width, height) => ({ box: { x, y, width, height } });
const stroke = (label, ...points) => ({ label, radius: 3, points });

test.each([
  ['coffee', 'a box', boxOf(66, 8, 424, 386), 0.92],
  ['coffee', 'a box that it fills', boxOf(76, 17, 403, 368), 0.92],
  ['coffee', 'nothing', {}, 0.9],
  ['coffee', 'a stroke', { strokes: [stroke(2, [130, 240], [290, 130], [430, 250])] }, 0.9],
  ['astronaut', 'a box that runs off the photo', boxOf(15, 8, 358, 504), 0.85],
  ['astronaut', 'one tap', { strokes: [click(2, 190, 320, 4)] }, 0.7],
  ['astronaut', 'nothing', {}, 0.7],
  ['chelsea', 'a box that runs off the photo', boxOf(0, 0, 392, 300), 0.8],
  ['rocket', 'a box', boxOf(300, 118, 46, 292), 0.8],
])('%s from %s', async (name, _, options, least) => {
  const { image, truth } = await sample(name);
  expect(overlap((await cutout(image, options)).mask, truth)).toBeGreaterThan(least);
});

describe('nearly the same mask comes from', async () => {
  const { image } = await sample('coffee');
  const { box } = boxOf(66, 8, 424, 386);
  const { mask } = await cutout(image, { box });
  const edited = async (edit) => readImage(await edit(picture(image).removeAlpha()).toBuffer());
  const turnBack = async (result, edit) =>
    edit(sharp(result.mask, { raw: { ...result, channels: 1 } }))
      .extractChannel(0)
      .raw()
      .toBuffer();

  test.each([
    ['a JPEG of the photo', (photo) => photo.jpeg({ quality: 85 })],
    ['the photo in grey', (photo) => photo.greyscale().png()],
    ['the photo darkened', (photo) => photo.linear(0.3).png()],
  ])('%s', async (_, edit) => {
    expect(overlap((await cutout(await edited(edit), { box })).mask, mask)).toBeGreaterThan(0.92);
  });

  test('a box moved by 2 pixels', async () => {
    expect(overlap((await cutout(image, { box: { ...box, x: 68, y: 10 } })).mask, mask)).toBeGreaterThan(
      0.97,
    );
  });

  test('the mirrored photo', async () => {
    const result = await cutout(await edited((photo) => photo.flop().png()), { box: { ...box, x: 110 } });
    expect(overlap(await turnBack(result, (photo) => photo.flop()), mask)).toBeGreaterThan(0.97);
  });

  test('the padded photo', async () => {
    const padded = await edited((photo) => photo.extend({ left: 90, top: 40, background: 'white' }).png());
    const result = await cutout(padded, { box: { ...box, x: 156, y: 48 } });
    const crop = (photo) => photo.extract({ left: 90, top: 40, width: 600, height: 400 });
    expect(overlap(await turnBack(result, crop), mask)).toBeGreaterThan(0.95);
  });
});

test('segment takes a stroke in a corner for the background, and one on the subject for an object', async () => {
  const { image, truth } = await sample('coffee');
  const strokes = [stroke(1, [560, 20], [585, 50]), stroke(2, [130, 240], [290, 130], [430, 250])];
  const { labels } = await segment(image, { strokes });
  expect(
    overlap(
      labels.map((label) => label === 2),
      truth,
    ),
  ).toBeGreaterThan(0.88);
});

test('maxIterations ends a solve early, and the trace falls', async () => {
  const image = await readImage(
    await picture((await sample('coffee')).image)
      .resize(1500)
      .png()
      .toBuffer(),
  );
  // Heavy histograms move the boundary again each time that they are fitted.
  const options = { histogramWeight: 8 };
  const { iterations, stop, trace } = await cutout(image, options);
  expect([iterations > 2, stop]).toEqual([true, 'converged']);
  expect(trace).toEqual(trace.toSorted((a, b) => b - a));
  const early = await cutout(image, { ...options, maxIterations: 2 });
  expect(early).toMatchObject({ trace: trace.slice(0, 2), stop: 'max-iterations' });
});
