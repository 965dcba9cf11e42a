import { encode } from 'fast-png';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, onTestFinished, test } from 'vitest';
import { matchScene, room } from './fit-scenes.js';
import { differences, entries, expectRefusal } from './support.js';

const { depth, options, planes, truth } = room();
const { width, height } = depth;

describe.each(entries)('%s', (_, { fitHomographies, fitPlanes, readDepth }) => {
  test('fitPlanes finds a room, in the same bytes as the other entry', async () => {
    const result = await fitPlanes(depth, options);
    expect(result).toMatchObject({
      width,
      height,
      stop: 'converged',
      intrinsics: { fx: options.fx, fy: options.fy },
    });
    expect(result.planes).toHaveLength(3);
    result.planes.forEach(({ normal, offset }, k) => {
      const cosine = normal.reduce((sum, value, i) => sum + value * planes[k].normal[i], 0);
      expect(cosine).toBeGreaterThan(Math.cos(Math.PI / 180));
      expect(offset).toBeCloseTo(planes[k].offset, 1);
    });
    expect(differences(result.labels, truth)).toBeLessThan(0.01 * truth.length);
    expect([result.labels.constructor, result.regions.constructor]).toEqual([Uint16Array, Uint32Array]);
    expect(Object.keys(result.energy).sort()).toEqual(['data', 'histogram', 'labels', 'smoothness', 'total']);
    expect(differences(result.labels, (await entries[0][1].fitPlanes(depth, options)).labels)).toBe(0);
  });

  test('fitPlanes takes metres with NaN, another scale, and no options', async () => {
    const metres = await fitPlanes({
      width,
      height,
      data: Float32Array.from(depth.data, (z) => z / 1000 || NaN),
    });
    expect(metres.intrinsics).toEqual({ fx: 262.5, fy: 262.5, cx: 159.5, cy: 119.5 });
    expect(differences(metres.labels, truth)).toBeLessThan(0.02 * truth.length);
    const scaled = await fitPlanes(depth, { depthScale: 5000 });
    expect(5 * scaled.planes[0].offset).toBeCloseTo(metres.planes[0].offset, 2);
  });

  test('the weights reach the energy', async () => {
    expect((await fitPlanes(depth, { labelCost: 1e7 })).planes).toEqual([]);
    expect((await fitPlanes(depth, { outlierCost: 0 })).planes).toEqual([]);
    const { energy, noise } = await fitPlanes(depth, {
      ...options,
      smoothness: 0,
      labelCost: 500,
      histogramWeight: 0,
      noise: 0.02,
    });
    expect([energy.smoothness, energy.labels, energy.histogram, noise]).toEqual([0, 1500, undefined, 0.02]);
    expect((await fitHomographies(matchScene().matches, { labelCost: 1e5 })).homographies).toEqual([]);
  });

  test('no data gives no models', async () => {
    expect((await fitPlanes({ data: new Float32Array(12).fill(NaN), width: 4, height: 3 })).planes).toEqual(
      [],
    );
    expect(await fitHomographies(new Float32Array(12))).toMatchObject({
      homographies: [],
      labels: new Uint16Array(3),
    });
    expect((await fitHomographies(new Float64Array(0))).labels).toHaveLength(0);
  });

  test('bad input is refused by name', async () => {
    const color = { data: new Uint8Array(4), width: 2, height: 2 };
    await expectRefusal(fitPlanes(depth, { color }), 'invalid-input', /color is 2×2.*320×240/);
    await expectRefusal(fitPlanes(options.color), 'invalid-input', /8-bit picture/);
    await expectRefusal(fitPlanes(depth, { threshold: 1 }), 'invalid-input', /threshold is not an option/);
    await expectRefusal(fitPlanes({ ...depth, width: 1e6 }), 'too-large', /16 megapixels/);
    await expectRefusal(fitHomographies([1, 2, '3', 4]), 'invalid-input', /matches\[2\] is '3'/);
    await expectRefusal(fitHomographies(new Float32Array(5)), 'invalid-input', /four for each match/);
    await expectRefusal(fitHomographies(new Float32Array(400_004)), 'too-large', /limit is 100000/);
  });

  test('a photo of the depth’s shape is taken at any size', async () => {
    const { data, ...size } = options.color;
    const doubled = Uint8Array.from(
      { length: 4 * data.length },
      (_, i) => data[Math.floor(i / (4 * width)) * width + ((i % (2 * width)) >> 1)],
    );
    const larger = await fitPlanes(depth, {
      ...options,
      color: { data: doubled, width: 2 * size.width, height: 2 * size.height },
    });
    expect(differences(larger.labels, (await fitPlanes(depth, options)).labels)).toBe(0);
  });

  test('matches may be a plain array', async () => {
    const { matches } = matchScene();
    expect(await fitHomographies([...matches])).toEqual(await fitHomographies(matches));
  });

  test.each([
    ['both points of a few', 8, () => [-9999, -9999, -9999, -9999]],
    ['the second point of many', 150, (i) => [(37 * i) % 640, (91 * i) % 480, -9999, -9999]],
    ['scattered points of some', 30, (i) => [i, 2 * i, 1e6 + 7e4 * i, -1e5 * i]],
  ])('wild values at %s matches do not change the fit', async (_, count, wild) => {
    const { matches, truth } = matchScene();
    const { homographies, labels } = await fitHomographies([
      ...matches,
      ...Array.from({ length: count }, (_, i) => wild(i)).flat(),
    ]);
    expect(homographies).toHaveLength(2);
    expect(differences(labels.subarray(0, truth.length), truth)).toBeLessThan(0.02 * truth.length);
  });

  test('fitHomographies labels matches, and with both views pixels', async () => {
    const scene = matchScene();
    const texture = (x, y) => 120 + 60 * Math.sin(x / 3) + 50 * Math.sin(y / 4);
    const view = (shiftAt) => {
      const data = Uint8Array.from({ length: 640 * 480 }, (_, i) => {
        const [dx, dy] = shiftAt(i % 640);
        return texture((i % 640) + dx, Math.floor(i / 640) + dy);
      });
      return { data, width: 640, height: 480 };
    };
    const views = { left: view((x) => scene.shifts[x < 384 ? 0 : 1]), right: view(() => [0, 0]) };
    const result = await fitHomographies(Float32Array.from(scene.matches), views);
    expect(differences(result.labels, scene.truth)).toBeLessThan(0.02 * scene.truth.length);
    const [a, b, c, , , , g, h, last] = result.homographies[0];
    expect(last).toBe(1);
    expect((200 * (a + b) + c) / (200 * (g + h) + 1)).toBeCloseTo(220, 0);
    expect([result.width, result.pixelLabels[640 * 200 + 100], result.pixelLabels[640 * 200 + 500]]).toEqual([
      640, 1, 2,
    ]);
    expect(await fitHomographies(scene.matches)).not.toHaveProperty('pixelLabels');
  });

  test.each([
    ['fitPlanes', (controls) => fitPlanes(depth, controls)],
    ['fitHomographies', (controls) => fitHomographies(matchScene().matches, controls)],
  ])('%s reports progress, and works after an abort', async (_, fit) => {
    const controller = new AbortController();
    await expect(
      fit({ signal: controller.signal, onProgress: () => controller.abort('enough') }),
    ).rejects.toBe('enough');
    const fractions = [];
    await fit({ onProgress: (fraction) => fractions.push(fraction) });
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect(fractions.at(-1)).toBe(1);
  });

  describe('readDepth', () => {
    const png = encode({ ...depth, depth: 16, channels: 1 });

    test('keeps 16 bits from bytes, a Blob and a path', async () => {
      const folder = mkdtempSync(join(tmpdir(), 'histocut-'));
      onTestFinished(() => rmSync(folder, { recursive: true }));
      const path = join(folder, 'dépth 1.PNG');
      writeFileSync(path, png);
      const inLarger = Uint8Array.from([0, ...png]).subarray(1);
      for (const source of [inLarger, new Blob([png]), path]) {
        const read = await readDepth(source);
        expect([read.width, read.height, read.data.constructor, differences(read.data, depth.data)]).toEqual([
          width,
          height,
          Uint16Array,
          0,
        ]);
      }
    });

    test.each([
      ['interlaced', (file) => file.toColourspace('grey16').png({ progressive: true })],
      ['with alpha', (file) => file.toColourspace('grey16').ensureAlpha().png()],
      ['as RGB', (file) => file.toColourspace('rgb16').png({ adaptiveFiltering: true })],
    ])('reads the same from a file saved %s', async (_, save) => {
      expect(differences((await readDepth(await save(sharp(png)).toBuffer())).data, depth.data)).toBe(0);
    });

    test('gives 0 for the value that a tRNS chunk makes transparent', async () => {
      const file = Buffer.from(
        encode({ data: Uint16Array.of(900, 9999, 7), width: 3, height: 1, depth: 16, channels: 1 }),
      );
      // Its length, its name, 9999, and their checksum.
      const chunk = Buffer.from('0000000274524e53270f3ce962cc', 'hex');
      expect([
        ...(await readDepth(Buffer.concat([file.subarray(0, 33), chunk, file.subarray(33)]))).data,
      ]).toEqual([900, 0, 7]);
    });

    test('refuses what is not depth, with its name', async () => {
      const refused = (bytes, message, code = 'invalid-input') =>
        expectRefusal(readDepth(new File([bytes], 'a.png')), code, message);
      await refused(encode({ ...options.color, channels: 1 }), /a.png is a picture with 8-bit/);
      await refused(
        encode({ width: 1, height: 1, data: Uint16Array.of(1, 2, 3), depth: 16, channels: 3 }),
        /in colour/,
      );
      await refused('hello', /a.png is not a PNG/);
      await refused(png.subarray(0, 5000), /a.png could not be read/);
      await refused(png.with(17, 100), /16 megapixels/, 'too-large');
      await expectRefusal(readDepth(7), 'invalid-input', /source is 7/);
    });
  });
});
