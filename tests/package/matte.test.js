import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { randomBytes, scene } from './scenes.js';
import { differences, entries, expectRefusal, root } from './support.js';

/** An orange disc that fades into a blue ground over `softness` pixels. */
function softDisc({ width = 190, height = 150, softness = 4, noise = 0 } = {}) {
  const random = randomBytes(1);
  const data = new Uint8ClampedArray(4 * width * height).fill(255);
  const [alpha, mask, trimap] = [0, 0, 0].map(() => new Uint8ClampedArray(width * height));
  for (let i = 0; i < alpha.length; i++) {
    const depth = height / 3 - Math.hypot((i % width) - width / 2, Math.floor(i / width) - height / 2);
    alpha[i] = 255 * (0.5 + depth / softness);
    mask[i] = depth > 0 ? 255 : 0;
    trimap[i] = Math.abs(depth) < 2 * softness ? 128 : mask[i];
    for (let c = 0; c < 3; c++) {
      const mixed = (alpha[i] * (220 - 90 * c) + (255 - alpha[i]) * (30 + 80 * c)) / 255;
      data[4 * i + c] = mixed + (noise * (random() - 128)) / 128;
    }
  }
  return { image: { data, width, height }, alpha, mask, trimap };
}

const worstError = (a, b) => a.reduce((worst, value, i) => Math.max(worst, Math.abs(value - b[i])), 0);

describe.each(entries)('matte from %s', (_, { matte }) => {
  const disc = softDisc();
  const { image, mask, trimap } = disc;
  const { width, height } = image;

  test.each(['mask', 'trimap'])('recovers alpha and colour from a %s', async (kind) => {
    const result = await matte(image, { [kind]: disc[kind] });
    expect(result.alpha).toBeInstanceOf(Uint8Array);
    expect(worstError(result.alpha, disc.alpha)).toBeLessThan(20);
    expect(result.image).toMatchObject({ width, height });
    const half = 4 * disc.alpha.findIndex((value) => value > 100 && value < 150);
    expect(
      worstError(result.image.data.slice(half, half + 4), [220, 130, 40, disc.alpha[half / 4]]),
    ).toBeLessThan(20);
  });

  test('takes a mask or a trimap in each of its forms', async () => {
    const same = async (a, b) => differences((await matte(image, a)).alpha, (await matte(image, b)).alpha);
    expect(await same({ mask }, { mask: { mask, width, height } })).toBe(0);
    expect(await same({ mask }, { mask, width, height, iterations: 3 })).toBe(0);
    expect(await same({ mask }, { mask: Buffer.from(mask.map((value) => value & 1)) })).toBe(0);
    expect(await same({ trimap }, { trimap: { data: trimap, width, height } })).toBe(0);
  });

  test.each([1, 3])('takes %i bytes a pixel, and leaves a sharp edge sharp', async (channels) => {
    const { image: sharp, truth } = scene({ channels, noise: 0 });
    expect(differences((await matte(sharp, { mask: truth })).alpha, truth)).toBe(0);
  });

  test.each(['mask', 'trimap'])('gives the native bytes from a %s', async (kind) => {
    const noisy = softDisc({ width: 333, height: 251, softness: 9, noise: 60 });
    const native = execFileSync(join(root, 'build/native/tests/native/native_matte'), [333, 251, kind], {
      input: Buffer.concat([noisy.image.data, noisy[kind]].map((bytes) => new Uint8Array(bytes))),
    });
    expect(differences((await matte(noisy.image, { [kind]: noisy[kind] })).image.data, native)).toBe(0);
  });

  test.each([[[0, 128, 254]], [[0, 1, 2]], [[0, 0, 1]], [[1, 128, 255]]])(
    'refuses a trimap of %j',
    async (values) => {
      const row = { data: Uint8Array.from(values), width: 3, height: 1 };
      await expectRefusal(matte(row, { trimap: row }), 'invalid-input', /trimap has no (0|255), but has/);
    },
  );

  test('refuses bad input, naming the cause', async () => {
    const refuses = (options, message) => expectRefusal(matte(image, options), 'invalid-input', message);
    await refuses(undefined, /either a mask or a trimap.*neither/);
    await refuses({ mask, trimap }, /both/);
    await refuses({ mask: mask.subarray(1) }, /mask has 28499 values/);
    await refuses({ mask: { mask, width: height, height: width } }, /mask is 150×190/);
    await refuses({ trimap: new Float32Array(mask) }, /trimap is a Float32Array/);
    await refuses({ trimap: mask.map(() => 128) }, /all unknown/);
    await refuses({ mask, radius: 3 }, /radius is not an option/);
    await expectRefusal(
      matte({ ...image, width: 20000, height: 20000 }, { mask }),
      'too-large',
      /120 megapixels/,
    );
  });

  test('can be aborted, and works afterwards', async () => {
    const large = softDisc({ width: 1200, height: 900, softness: 60, noise: 20 });
    const controller = new AbortController();
    const control = { signal: controller.signal, onProgress: () => controller.abort(new Error('enough')) };
    await expect(matte(large.image, { trimap: large.trimap, ...control })).rejects.toThrow('enough');
    const fractions = [];
    await matte(image, { mask, onProgress: (fraction) => fractions.push(fraction) });
    expect(fractions.at(-1)).toBe(1);
  });
});
