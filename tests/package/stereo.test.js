import { stereo, toDepth, toPointCloud } from 'histocut';
import { describe, expect, test } from 'vitest';
import { differences, entries, expectRefusal } from './support.js';

const [width, height] = [120, 90];
const methods = ['sgm', 'expansion', 'slanted', 'auto'];
const inBox = (x, y) => x >= 50 && x < 90 && y >= 25 && y < 65;
const truth = (x, y) => (inBox(x, y) ? 14 : 6);

function grain(x, y, channel) {
  const hash = Math.imul((x * 73856093) ^ (y * 19349663) ^ (channel * 83492791), 0x9e3779b1);
  return Math.imul(hash ^ (hash >>> 15), 0x85ebca6b) >>> 26;
}

function draw(pixel, channels = 4) {
  const data = Uint8ClampedArray.from({ length: width * height * channels }, (_, i) => {
    const site = Math.floor(i / channels);
    return pixel(site % width, Math.floor(site / width), i % channels);
  });
  return { data, width, height };
}

/** A textured box in front of a wall, from the left (0) or from the right (1). */
const seenFrom = (side) => (x, y, channel) => {
  if (channel === 3) return 255;
  const isBox = inBox(x + 14 * side, y);
  const u = x + (isBox ? 14 : 6) * side;
  return (isBox ? 110 : 30) + grain(u, y, channel) + grain(u >> 1, y >> 1, 5);
};
const [left, right] = [draw(seenFrom(0)), draw(seenFrom(1))];

/** The share of pixels that are off by more than 1, occluded ones included. */
function badShare({ disparity }, expected = truth) {
  const isBad = (d, i) => !(Math.abs(d - expected(i % width, Math.floor(i / width))) <= 1);
  return disparity.filter(isBad).length / disparity.length;
}

describe.each(methods)('%s', (method) => {
  // The thesis's energy has no model of occlusion.
  const allowed = method === 'expansion' ? 0.08 : 0.03;

  test('gives the same map through both entries, with steady progress', async () => {
    const results = [];
    for (const [, entry] of entries) {
      const fractions = [];
      results.push(await entry.stereo(left, right, { method, onProgress: (done) => fractions.push(done) }));
      expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
      expect(fractions.at(-1)).toBe(1);
    }
    expect(differences(results[0].disparity, results[1].disparity)).toBe(0);
    expect(results[0]).toMatchObject({ width, height, occluded: expect.any(Uint8Array) });
    expect('energy' in results[0]).toBe(method !== 'sgm');
    expect(badShare(results[0])).toBeLessThan(allowed);
  });

  test.each([
    [3, 17],
    [-11, 14],
    [-(2 ** 31), 2 ** 31 - 1],
    [undefined, 20],
  ])('takes the range %s to %s', async (minDisparity, maxDisparity) => {
    expect(badShare(await stereo(left, right, { method, minDisparity, maxDisparity }))).toBeLessThan(
      allowed + 0.02,
    );
  });

  test('gives swapped views negative disparities, unless the range forbids them', async () => {
    const swapped = (x, y) => (inBox(x + 14, y) ? -14 : -6);
    expect(badShare(await stereo(right, left, { method }), swapped)).toBeLessThan(0.08);
    await expectRefusal(
      stereo(right, left, { method, minDisparity: 0, maxDisparity: 20 }),
      'invalid-input',
      /swapped/,
    );
  });

  test('ignores exposure and colour', async () => {
    const darker = draw((x, y, channel) => (channel === 3 ? 255 : 0.6 * seenFrom(1)(x, y, channel) + 9));
    expect(badShare(await stereo(left, darker, { method }))).toBeLessThan(allowed);
    expect(badShare(await stereo(draw(seenFrom(0), 1), draw(seenFrom(1), 1), { method }))).toBeLessThan(
      allowed,
    );
  });

  test('flags blank borders, whatever colour they hide', async () => {
    const isBlank = (x, y) => y < 8 || x >= 112;
    const blanked = (side, hidden) =>
      draw((x, y, channel) => (isBlank(x, y) ? (channel < 3) * hidden : seenFrom(side)(x, y, channel)));
    const result = await stereo(blanked(0, 0), blanked(1, 0), { method });
    expect(result.occluded.every((flag, i) => flag === 1 || !isBlank(i % width, Math.floor(i / width)))).toBe(
      true,
    );
    expect(
      badShare(result, (x, y) => (isBlank(x, y) ? result.disparity[y * width + x] : truth(x, y))),
    ).toBeLessThan(allowed);
    const other = await stereo(blanked(0, 200), blanked(1, 70), { method });
    expect(differences(result.disparity, other.disparity)).toBe(0);
  });

  test('gives 0 for identical views, and finite values for flat ones', async () => {
    expect(badShare(await stereo(left, left, { method }), () => 0)).toBe(0);
    const flat = draw(() => 255);
    expect((await stereo(flat, flat, { method })).disparity.every(Number.isFinite)).toBe(true);
  });

  test('stops when aborted, and then works again', async () => {
    const controller = new AbortController();
    const onProgress = (done) => done > 0.02 && controller.abort('enough');
    await expect(stereo(left, right, { method, signal: controller.signal, onProgress })).rejects.toBe(
      'enough',
    );
    expect(badShare(await stereo(left, right, { method }))).toBeLessThan(allowed);
  });
});

test('slanted starts from a given map, and names its segments', async () => {
  const initialDisparity = Float32Array.from({ length: width * height }, (_, i) =>
    i % 3 ? 40 + (i % width) / 10 : NaN,
  );
  const result = await stereo(left, right, { method: 'slanted', initialDisparity, maxDisparity: 60 });
  expect(badShare(result, (x) => 40 + x / 10)).toBe(0);
  expect(new Set(result.segments).size).toBe(result.planes.length);
  expect(result.planes[0].a).toBeCloseTo(0.1, 2);
  expect(result.boundaries[0]).toEqual({ segments: [0, 1], type: 'coplanar' });
});

test.each([1, 3, -5])('views that are %i rows out of alignment are corrected', async (rows) => {
  const lowered = draw((x, y, channel) => seenFrom(1)(x, y + rows, channel));
  const result = await stereo(left, lowered);
  expect(result.pair.misalignment).toBeCloseTo(Math.abs(rows), 0);
  expect(badShare(result)).toBeLessThan(0.03);
});

test.each([
  [{ minDisparity: 5, maxDisparity: 4 }, /minDisparity is 5.*maxDisparity/],
  [{ maxDisparity: 1.5 }, /maxDisparity is 1.5/],
  [{ method: 'census' }, /census.*sgm/],
  [{ histogramWeight: 1 }, /histogramWeight.*'auto'.*'expansion'/],
  [{ method: 'expansion', smoothness: NaN }, /smoothness is NaN/],
  [{ method: 'slanted', initialDisparity: new Float32Array(3) }, /initialDisparity/],
])('%o is refused', (options, message) =>
  expectRefusal(stereo(left, right, options), 'invalid-input', message),
);

test('views of different sizes, and work past the limits, are refused', async () => {
  await expectRefusal(
    stereo(left, { ...right, width: height, height: width }),
    'invalid-input',
    /120×90.*90×120/,
  );
  const huge = { data: new Uint8Array(1), width: 5000, height: 4000 };
  await expectRefusal(stereo(huge, huge), 'too-large', /16 megapixels/);
  const wide = { data: new Uint8Array(4000), width: 4000, height: 1 };
  await expectRefusal(stereo(wide, wide, { minDisparity: 0, maxDisparity: 3000 }), 'too-large', /8000000/);
});

test('toDepth gives metres, and 0 where there are none', async () => {
  const result = { disparity: Float32Array.of(8, 18, -2, -5, NaN, Infinity), width: 3, height: 2 };
  const depth = await toDepth(result, { fx: 500, baseline: 0.1, disparityOffset: 2 });
  expect(depth).toEqual({ data: Float32Array.of(5, 2.5, 0, 0, 0, 0), width: 3, height: 2 });
  await expectRefusal(toDepth(result, { fx: 500 }), 'invalid-input', /baseline is undefined/);
  await expectRefusal(toDepth(result, { fx: 0, baseline: 1 }), 'invalid-input', /fx is 0/);
});

test('toPointCloud back-projects the pixels that have a depth', async () => {
  const camera = { fx: 2, fy: 4, cx: 0.5, cy: 0 };
  const positions = Float32Array.of(-0.5, 0, 2, 1, 1, 4);
  const depth = { data: Float32Array.of(2, 0, NaN, 4), width: 2, height: 2 };
  const color = { data: Uint8Array.of(10, 20, 30, 40), width: 2, height: 2 };
  expect(await toPointCloud(depth, { ...camera, color })).toEqual({
    positions,
    colors: Uint8Array.of(10, 10, 10, 40, 40, 40),
  });
  expect(await toPointCloud({ ...depth, data: Uint16Array.of(2000, 0, 0, 4000) }, camera)).toEqual({
    positions,
  });
  expect(await toPointCloud({ ...depth, data: Uint16Array.of(2000, 65535, 0, 4000) }, camera)).toEqual({
    positions,
  });
  const larger = {
    data: Uint8Array.from({ length: 36 }, (_, i) => color.data[2 * (i >= 18) + (i % 6 >= 3)]),
    width: 6,
    height: 6,
  };
  expect((await toPointCloud(depth, { color: larger })).colors).toEqual(
    Uint8Array.of(10, 10, 10, 40, 40, 40),
  );
  await expectRefusal(toPointCloud(depth, { color: left }), 'invalid-input', /120×90.*2×2/);
});
