import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fitHomographies, matchFeatures, readImage, rectify, stereo, toDepth, toPointCloud } from 'histocut';
import { describe, expect, test } from 'vitest';
import { beside, follow, handHeld, height, photo, trueMatches, width } from './outdoors.js';
import { differences, entries, expectRefusal, root } from './support.js';

const [left, right, held] = [photo(), photo(beside), photo(handHeld)];
const black = { data: new Uint8Array(width * height), width, height };

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const share = (values, holds) => values.filter(holds).length / values.length;
const inFours = (flat) => Array.from({ length: flat.length / 4 }, (_, i) => flat.subarray(4 * i, 4 * i + 4));
const apply = (h, x, y) =>
  [0, 3].map((i) => (h[i] * x + h[i + 1] * y + h[i + 2]) / (h[6] * x + h[7] * y + h[8]));

/** The share of the true matches whose disparity is more than a pixel off. */
const badShare = ({ disparity }, matches = trueMatches(beside)) =>
  share(matches, ([x1, y1, x2]) => !(Math.abs(disparity[y1 * width + x1] - (x1 - x2)) <= 1));

describe('matchFeatures', () => {
  test.each([
    ['a step aside', beside],
    ['a hand-held second photo', handHeld],
    ['a quarter turn', { ...beside, roll: 90 }],
    ['a zoom of 1.7 and a turn of 140°', { ...beside, zoom: 1.7, roll: 140 }],
    ['a third of the light', { ...beside, gain: 0.33 }],
  ])('places its matches to a fraction of a pixel after %s', async (_, camera) => {
    const find = follow(camera);
    const errors = inFours((await matchFeatures(left, photo(camera))).matches).map(([x1, y1, x2, y2]) => {
      const seen = find(x1, y1);
      return seen ? Math.hypot(seen.x - x2, seen.y - y2) : Infinity;
    });
    expect(errors.length).toBeGreaterThan(100);
    expect(median(errors)).toBeLessThan(0.25);
    expect(share(errors, (error) => error < 2)).toBeGreaterThan(0.9);
  });

  test('finds next to nothing in unrelated, blank and tiny pictures', async () => {
    const dot = { data: new Uint8Array(1), width: 1, height: 1 };
    for (const other of [photo({ seed: 1 }), black, dot])
      expect((await matchFeatures(left, other)).matches.length / 4).toBeLessThan(8);
  });

  test('gives fitHomographies the planes of the scene', async () => {
    const { matches } = await matchFeatures(left, held);
    const { homographies, labels } = await fitHomographies(matches);
    expect(homographies).toHaveLength(3);
    const find = follow(handHeld);
    const surfaces = inFours(matches).map(([x, y]) => find(x, y)?.surface);
    const found = [1, 2, 3].map((label) =>
      median(
        surfaces
          .filter((_, i) => labels[i] === label)
          .map((name) => ['ground', 'wall', 'board'].indexOf(name)),
      ),
    );
    expect(found.sort()).toEqual([0, 1, 2]);
  });
});

describe('rectify', () => {
  test.each([
    ['a hand-held pair', handHeld, false],
    ['a step to the left', { at: [-0.5, 0.05, 0], yaw: 3, roll: -2 }, true],
    ['a step down', { at: [0, 0.5, 0], roll: 2 }, undefined],
    ['another lens', { ...handHeld, zoom: 1.3 }, false],
  ])('brings the points of %s to one row, at positive disparities', async (_, camera, swapped) => {
    const pair = await rectify(left, photo(camera));
    if (swapped !== undefined) expect(pair.swapped).toBe(swapped);
    expect([pair.right.width, pair.right.height]).toEqual([pair.left.width, pair.left.height]);
    expect(pair.left.width * pair.left.height).toBeLessThan(2 * width * height);
    const [first, second] = pair.homographies;
    const moved = trueMatches(camera).map(([x1, y1, x2, y2]) => [
      ...apply(first, x1, y1),
      ...apply(second, x2, y2),
    ]);
    expect(median(moved.map(([, y1, , y2]) => Math.abs(y1 - y2)))).toBeLessThan(0.15);
    expect(share(moved, ([x1, , x2]) => x1 > x2)).toBe(1);

    const { disparity, pair: report } = await stereo(pair.left, pair.right);
    expect(report).toMatchObject({ swapped: false, misalignment: 0 });
    const at = (x, y) => disparity[Math.round(y) * pair.left.width + Math.round(x)];
    expect(share(moved, ([x1, y1, x2]) => Math.abs(at(x1, y1) - (x1 - x2)) <= 1)).toBeGreaterThan(0.9);
  });

  test('leaves blank parts transparent, and those give no points', async () => {
    const pair = await rectify(left, held);
    const alphas = pair.left.data.filter((_, i) => i % 4 === 3);
    expect(new Set(alphas)).toEqual(new Set([0, 255]));
    const result = await stereo(pair.left, pair.right, { method: 'sgm' });
    expect(alphas.every((alpha, i) => alpha || result.occluded[i])).toBe(true);
    const depth = await toDepth(result, { fx: 300, baseline: 1, disparityOffset: 100 });
    const { positions } = await toPointCloud(depth, { color: pair.left });
    expect(positions.length / 3).toBe(alphas.filter(Boolean).length);
  });

  test('refuses a long, thin pair that would fill a huge rectangle once it is turned', () => {
    const speckle = (x, y) => Math.imul((x >> 2) * 7919 + (y >> 2), 0x9e3779b1) ** 2 % 251;
    const strip = (shiftAt) => ({
      data: Uint8Array.from({ length: 16_000 * 100 }, (_, i) => {
        const [x, y] = [i % 16_000, Math.floor(i / 16_000)];
        return speckle(x + shiftAt(x), y + shiftAt(x));
      }),
      width: 16_000,
      height: 100,
    });
    const pair = [strip(() => 0), strip((x) => 10 + 8 * Math.sin(x / 200))];
    return expectRefusal(rectify(...pair), 'too-large', /rectified image is \d+×\d+; the limit/);
  });

  test.each([
    ['another scene', { seed: 1 }, /points in common.*overlap/],
    ['a step forward', { at: [0.05, 0, 1] }, /moved forward/],
    ['a turn on the spot', { yaw: 8, roll: 3 }, /no parallax/],
    ['the same photo', {}, /no parallax/],
  ])('refuses %s, and says why', (_, camera, message) =>
    expectRefusal(rectify(left, photo(camera)), 'invalid-input', message),
  );
});

test.each([
  ['matchFeatures', 50],
  ['rectify', 25],
])(
  '%s is the same in both entries and on any threads, and checks its arguments',
  async (name, megapixels) => {
    const results = [];
    for (const [i, [, entry]] of entries.entries()) {
      const fractions = [];
      results.push(
        await entry[name](left, held, { threads: 1 + 2 * i, onProgress: (done) => fractions.push(done) }),
      );
      expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
      expect(fractions.at(-1)).toBe(1);
      await expect(entry[name](left, held, { signal: AbortSignal.abort('enough') })).rejects.toBe('enough');
      await expectRefusal(entry[name](left, held, { ratio: 1 }), 'invalid-input', /^ratio is not an option/);
      await expectRefusal(entry[name](left), 'invalid-input', /^right is undefined/);
      await expectRefusal(
        entry[name](left, { ...held, width: 9000, height: 9000 }),
        'too-large',
        `${megapixels} megapixels`,
      );
    }
    const [first, second] = results.map((result) => result.right?.data ?? result.matches);
    expect(differences(first, second)).toBe(0);
  },
);

test('the wasm gives the native matches, rectified images and disparities', async () => {
  const pair = await rectify(left, held);
  const arrays = [
    (await matchFeatures(left, held)).matches,
    pair.right.data,
    (await stereo(pair.left, pair.right)).disparity,
  ];
  const native = execFileSync(join(root, 'build/native/tests/native/native_views'), [width, height], {
    input: Buffer.concat([left, held].map(({ data }) => new Uint8Array(data))),
    maxBuffer: Infinity,
  });
  expect(differences(native, Buffer.concat(arrays.map(({ buffer }) => new Uint8Array(buffer))))).toBe(0);
});

describe('stereo', () => {
  test('leaves a level pair alone, and its sky is not negative', async () => {
    const result = await stereo(left, right);
    expect(result.pair).toMatchObject({
      swapped: false,
      misalignment: 0,
      correction: [1, 0, 0, 0, 1, 0, 0, 0, 1],
    });
    expect(badShare(result)).toBeLessThan(0.02);
    expect(result.disparity.every((d) => d >= 0)).toBe(true);
  });

  test.each([{ rows: 2 }, { rows: -10 }, { roll: 2 }, { roll: -6 }, { rows: 100 }, { zoom: 1.03, rows: 4 }])(
    'corrects a right view that is out by %o',
    async (fault) => {
      const camera = { ...beside, ...fault };
      const result = await stereo(left, photo(camera));
      expect(result.pair.misalignment).toBeGreaterThan(1.5);
      const find = follow(camera);
      expect(
        badShare(
          result,
          trueMatches(beside).filter(([x, y]) => find(x, y)),
        ),
      ).toBeLessThan(0.04);
      const gaps = trueMatches(camera).map(([, y1, x2, y2]) =>
        Math.abs(apply(result.pair.correction, x2, y2)[1] - y1),
      );
      expect(median(gaps)).toBeLessThan(0.15);
    },
  );

  test('reports swapped views, and tells them from cameras that converge', async () => {
    expect((await stereo(right, left, { method: 'sgm' })).pair.swapped).toBe(true);
    const converging = await stereo(left, photo({ ...beside, yaw: -2, columns: 40 }), { method: 'sgm' });
    expect(converging.maxDisparity).toBeLessThan(0);
    expect(converging.pair.swapped).toBe(false);
  });

  test.each([
    ['hand-held photos', held, /not rectified.*rectify/],
    ['another scene', photo({ seed: 1 }), /nothing in common/],
    ['a black view', black, /right is blank/],
  ])('refuses %s, with a range or without', async (_, other, message) => {
    for (const options of [{}, { minDisparity: 0, maxDisparity: 40 }])
      await expectRefusal(stereo(left, other, options), 'invalid-input', message);
  });

  test.each(['astronaut', 'chelsea', 'coffee', 'rocket'])(
    'refuses the halves of the photo %s',
    async (name) => {
      const image = await readImage(join(root, `web/src/photo/samples/${name}.webp`));
      const columns = image.width >> 1;
      const half = (start) => ({
        data: image.data.filter(
          (_, i) => ((i >> 2) % image.width) - start >= 0 && ((i >> 2) % image.width) - start < columns,
        ),
        width: columns,
        height: image.height,
      });
      await expectRefusal(stereo(half(0), half(columns)), 'invalid-input', /scene|rectify/);
    },
  );

  test('flags black borders as it does transparent ones, and matches pixels of any other alpha', async () => {
    const isBorder = (pixel) => Math.floor(pixel / width) > height - 8 - (pixel % width) / 20;
    const bordered = (image) => ({
      ...image,
      data: image.data.map((value, i) => (i % 4 < 3 && isBorder(i >> 2) ? 0 : value)),
    });
    const { occluded } = await stereo(bordered(left), bordered(right), { method: 'sgm' });
    expect(occluded.every((flag, pixel) => flag || !isBorder(pixel))).toBe(true);

    const faint = { ...left, data: left.data.map((value, i) => (i % 4 === 3 ? 127 : value)) };
    const [opaque, translucent] = await Promise.all(
      [left, faint].map((view) => stereo(view, right, { method: 'sgm' })),
    );
    expect(differences(opaque.disparity, translucent.disparity)).toBe(0);
  });
});
