import { describe, expect, test } from 'vitest';
import { area, click, overlap, scene } from './scenes.js';
import { differences, entries, expectRefusal } from './support.js';

const { image, truth, box, objectStroke, backgroundStroke } = scene();
const { width, height } = image;
const methods = ['auto', 'onecut', 'grabcut', 'ftr'];

describe.each(entries)('%s', (_, { cutout, evaluateEnergy }) => {
  const maskOf = async (options, source = image) => (await cutout(source, options)).mask;

  test.each(methods)('%s finds the object in a box and reports how', async (method) => {
    const result = await cutout(image, { box, method });
    expect(overlap(result.mask, truth)).toBeGreaterThan(0.97);
    expect(new Set(result.mask)).toEqual(new Set([0, 255]));
    expect(result).toMatchObject({ width, height, iterations: result.trace.length });
    expect(['exact', 'converged']).toContain(result.stop);
    const { total, ...terms } = result.energy;
    expect(Object.values(terms).reduce((sum, term) => sum + term)).toBeCloseTo(total, 3);
  });

  test.each(methods)('evaluateEnergy agrees with %s, and ranks a spoiled mask lower', async (method) => {
    const options = { box, method };
    const result = await cutout(image, options);
    expect((await evaluateEnergy(image, result, options)).total).toBeCloseTo(result.energy.total, 3);
    expect(result.trace.at(-1)).toBeCloseTo(result.energy.total, 3);
    const spoiled = { ...result, mask: result.mask.map((value, i) => (i % 7 === 0 ? 0 : value)) };
    expect((await evaluateEnergy(image, spoiled, options)).total).toBeGreaterThan(result.energy.total);
  });

  test.each([
    { smoothness: 3 },
    { histogramWeight: 0.123 },
    { dataWeight: 2 },
    { bins: 2 },
    { connectivity: 4 },
    { contrast: false },
  ])('the option %o reaches the energy', async (option) => {
    const mask = { mask: truth.map((value, i) => (i % 7 === 0 ? 0 : value)), width, height };
    const score = (more) => evaluateEnergy(image, mask, { box, method: 'onecut', ...more });
    expect((await score(option)).total).not.toBe((await score()).total);
  });

  test('with no options it finds the subject', async () => {
    expect(overlap((await cutout(image)).mask, truth)).toBeGreaterThan(0.97);
  });

  describe('boxes', () => {
    test('backwards, fractional and overhanging ones are normalised and clipped', async () => {
      const expected = await cutout(image, { box });
      const backwards = {
        x: box.x + box.width,
        y: box.y + box.height,
        width: -box.width,
        height: -box.height,
      };
      expect(await cutout(image, { box: backwards })).toEqual(expected);
      expect(await cutout(image, { box: { ...box, x: box.x - 0.3, y: box.y + 0.2 } })).toEqual(expected);
      expect(await cutout(image, { box: { x: -50, y: 10, width: 130, height: 1e12 } })).toEqual(
        await cutout(image, { box: { x: 0, y: 10, width: 80, height: height - 10 } }),
      );
    });

    test('one that covers the image takes the border for background', async () => {
      expect(overlap(await maskOf({ box: { x: 0, y: 0, width, height } }), truth)).toBeGreaterThan(0.95);
    });

    test.each([
      [{ box: { ...box, x: 500 } }, /box.*(outside|image)/],
      [{ box: { ...box, width: 0 } }, /box/],
      [{ box: { ...box, y: NaN } }, /box.*NaN/],
      [{ method: 'onecut' }, /needs a box/],
    ])('%j is refused', (options, message) =>
      expectRefusal(cutout(image, options), 'invalid-input', message),
    );
  });

  describe('marks', () => {
    test.each([
      ['both kinds of stroke', [objectStroke, backgroundStroke]],
      ['an object stroke alone', [objectStroke]],
      ['a one-pixel click', [click(2, 48.5, 36.5)]],
    ])('%s gives the object', async (_, strokes) => {
      expect(overlap(await maskOf({ strokes }), truth)).toBeGreaterThan(0.9);
    });

    test('background strokes leave the subject, with a box or without', async () => {
      expect(overlap(await maskOf({ strokes: [backgroundStroke] }), truth)).toBeGreaterThan(0.97);
      expect(overlap(await maskOf({ box, strokes: [backgroundStroke] }), truth)).toBeGreaterThan(0.97);
    });

    test.each(methods.slice(1))('%s refuses input that says nothing about the background', (method) =>
      expectRefusal(cutout(image, { method, strokes: [objectStroke] }), 'invalid-input', /background/),
    );

    test('an object stroke outside the box wins, and the object grows there', async () => {
      const mask = await maskOf({ box: { ...box, width: 40 }, strokes: [click(2, 62.5, 36.5)] });
      expect(mask[36 * width + 62]).toBe(255);
      expect(area(mask.filter((_, i) => i % width >= 52))).toBeGreaterThan(20);
    });

    test.each(methods)('in %s the later stroke wins, and strokes are clipped', async (method) => {
      const across = {
        label: 2,
        radius: 1,
        points: [
          [-40, 36.5],
          [1e6, 36.5],
        ],
      };
      const mask = await maskOf({ method, box, strokes: [across, click(1, 48.5, 36.5)] });
      const expected = new Uint8Array(width).fill(255).fill(0, 48, 49);
      expect(mask.slice(36 * width, 37 * width)).toEqual(expected);
    });

    test('an array of marks equals the same strokes', async () => {
      const marks = new Uint8Array(width * height);
      marks[36 * width + 48] = 2;
      marks[5 * width + 5] = 1;
      const strokes = [click(2, 48.5, 36.5), click(1, 5.5, 5.5)];
      expect(await cutout(image, { marks })).toEqual(await cutout(image, { strokes }));
    });

    test.each([
      ['a mask', truth, /255.*1.*background.*2.*object/],
      ['too few', new Uint8Array(5), /marks has 5 values/],
      ['none', new Uint8Array(0), /marks has 0 values/],
    ])('%s for marks is refused', (_, marks, message) =>
      expectRefusal(cutout(image, { box, marks }), 'invalid-input', message),
    );
  });

  test('a coarse prior, as floats or as bytes, snaps to the object', async () => {
    const coarse = scene({ width: 12, height: 9 }).truth;
    for (const data of [coarse, Float32Array.from(coarse, (value) => value / 255)]) {
      expect(overlap(await maskOf({ prior: { data, width: 12, height: 9 } }), truth)).toBeGreaterThan(0.97);
    }
  });

  describe('images', () => {
    const flat = (columns, rows) => ({
      data: new Uint8Array(columns * rows * 3).fill(90),
      width: columns,
      height: rows,
    });

    test.each([
      ['1×1', flat(1, 1)],
      ['1×N', scene({ width: 1, height: 40 }).image],
      ['N×1', scene({ width: 40, height: 1 }).image],
      ['flat', flat(30, 20)],
    ])('%s gives a mask, the same on every run', async (_, source) => {
      const options = {
        box: {
          x: source.width / 4,
          y: source.height / 4,
          width: source.width / 2,
          height: source.height / 2,
        },
      };
      for (const method of methods) {
        const result = await cutout(source, { ...options, method });
        expect(result.mask).toHaveLength(source.width * source.height);
        expect(result.energy.total).toSatisfy(Number.isFinite);
        expect(await cutout(source, { ...options, method })).toEqual(result);
      }
    });

    test.each([
      ['two-colour', { data: truth, width, height }],
      ['grey', scene({ channels: 1 }).image],
      ['very noisy', scene({ noise: 150 }).image],
    ])('a box on a %s image gives the object', async (_, source) => {
      expect(overlap(await maskOf({ box }, source), truth)).toBeGreaterThan(0.85);
    });

    test('RGB equals opaque RGBA', async () => {
      expect(await cutout(scene({ channels: 3 }).image, { box })).toEqual(await cutout(image, { box }));
    });

    test.each(methods)(
      'in %s transparent pixels are background, whatever colour they hide',
      async (method) => {
        const isHidden = (i) => i % width >= 40 && i % width < 46;
        const hiding = (colour) => {
          const data = image.data.slice();
          for (let i = 0; i < width * height; i++) if (isHidden(i)) data.set([...colour, 0], 4 * i);
          return cutout({ data, width, height }, { box, method });
        };
        const result = await hiding([210, 135, 60]);
        expect(area(result.mask.filter((_, i) => isHidden(i)))).toBe(0);
        expect(await hiding([0, 255, 0])).toEqual(result);
      },
    );

    test('24 megapixels work, and a thin stroke keeps every pixel', async () => {
      const large = scene({ width: 6000, height: 4000, channels: 3 });
      const hair = {
        label: 2,
        radius: 0,
        points: [
          [1000.5, 700.5],
          [2000.5, 700.5],
        ],
      };
      const mask = await maskOf({ box: large.box, strokes: [hair] }, large.image);
      expect(
        differences(mask.subarray(700 * 6000 + 1000, 700 * 6000 + 2001), new Uint8Array(1001).fill(255)),
      ).toBe(0);
      expect(overlap(mask, large.truth)).toBeGreaterThan(0.97);
    });
  });
});
