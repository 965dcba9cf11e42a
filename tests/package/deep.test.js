// Images of 16 bits and of floats.
import { encode } from 'fast-png';
import { readImage } from 'histocut';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { overlap, randomBytes, scene } from './scenes.js';
import { differences, entries, expectRefusal } from './support.js';

const { image, truth, box, objectStroke, backgroundStroke } = scene({ channels: 3 });
const deep = (Values, convert, from = image) => ({ ...from, data: Values.from(from.data, convert) });
const png = (samples) =>
  encode({ ...samples, depth: 16, channels: samples.data.length / samples.width / samples.height });
const largestError = (rgba, { data }) =>
  data.reduce((most, value, i) => Math.max(most, Math.abs(value - rgba.data[i + Math.floor(i / 3)])), 0);

describe.each(entries)('%s', (_, { applyMask, cutout, segment, stereo }) => {
  test.each([
    ['12 bits', deep(Uint16Array, (value) => 16 * value)],
    [
      'a narrow range far from 0, with a hot pixel',
      deep(Uint16Array, (value, i) => (i === 5 ? 0xffff : 30_000 + value)),
    ],
    ['floats with a flag for no data', deep(Float32Array, (value, i) => (i < 600 ? -9999 : value / 255))],
    ['floats with NaN', deep(Float32Array, (value, i) => (i === 5 ? NaN : value * 1e-6 - 1))],
  ])('%s is cut as bytes are', async (_name, samples) => {
    const result = await cutout(samples, { box });
    expect(overlap(result.mask, truth)).toBeGreaterThan(0.97);
    expect(applyMask(samples, result).data[4 * (36 * 96 + 48)]).toBeGreaterThan(150);
    const { labels } = await segment(samples, { strokes: [objectStroke, backgroundStroke] });
    expect(
      overlap(
        labels.map((label) => label - 1),
        truth,
      ),
    ).toBeGreaterThan(0.95);
  });

  test('a deep pair is matched', async () => {
    const texture = new Uint8Array(100 * 48).map(randomBytes(1));
    const view = (left) => ({
      width: 90,
      height: 48,
      data: new Uint16Array(90 * 48).map((_, i) => 500 + texture[Math.floor(i / 90) * 100 + (i % 90) + left]),
    });
    const { disparity } = await stereo(view(0), view(5), { minDisparity: 0, maxDisparity: 12 });
    expect(disparity[24 * 90 + 45]).toBeCloseTo(5, 0);
  });

  test('a wrong length is refused', () =>
    expectRefusal(
      cutout({ ...image, data: new Float32Array(5) }),
      'invalid-input',
      /image.data has 5 values/,
    ));
});

test.each([10, 12, 14, 16])('a file that uses %i of its 16 bits looks as in 8', async (bits) => {
  const file = png(deep(Uint16Array, (value) => Math.round((value * (2 ** bits - 1)) / 255)));
  expect(largestError(await readImage(file), image)).toBeLessThanOrEqual(1);
  const tiff = await sharp(file).toColourspace('rgb16').tiff({ compression: 'lzw' }).toBuffer();
  expect(largestError(await readImage(tiff), image)).toBeLessThanOrEqual(1);
});

test('a dim photo of 16 bits stays dim, and a scan of a few levels is stretched', async () => {
  const dim = deep(Uint8Array, (value) => value / 2);
  expect(largestError(await readImage(png(deep(Uint16Array, (value) => 257 * value, dim))), dim)).toBe(0);
  const { data } = await readImage(
    png({ ...image, data: Uint16Array.from(truth, (value) => (value ? 7030 : 7000)) }),
  );
  expect(
    differences(
      truth.map((_, i) => data[4 * i]),
      truth,
    ),
  ).toBe(0);
});

test('a stamp of full white does not keep a photo of 12 bits black', async () => {
  const stamped = deep(Uint8Array, (value, i) => (i < 300 ? 255 : value));
  const file = png(deep(Uint16Array, (value, i) => (i < 300 ? 0xffff : Math.round((value * 4095) / 255))));
  expect(largestError(await readImage(file), stamped)).toBeLessThanOrEqual(1);
});
