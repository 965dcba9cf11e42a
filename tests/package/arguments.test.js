import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { click, scene } from './scenes.js';
import { entries, expectRefusal } from './support.js';

const { image, truth, box, objectStroke } = scene();
const { width, height } = image;

describe.each(entries)('%s', (_, { HistocutError, createEditor, cutout, evaluateEnergy }) => {
  test.each([
    ['a view into a larger buffer', (data) => Uint8Array.of(1, 2, 3, ...data, 4).subarray(3, -1)],
    ['a Buffer', (data) => Buffer.from(data)],
    ['a Uint8ClampedArray', (data) => Uint8ClampedArray.from(data)],
    ['an array of another realm', (data) => runInNewContext('Uint8Array').from(data)],
    ['shared memory', (data) => Object.assign(new Uint8Array(new SharedArrayBuffer(data.length)), data)],
  ])('%s gives the same result, and is left as it was', async (_, wrap) => {
    const data = wrap(image.data);
    expect(await cutout({ data, width, height }, { box })).toEqual(await cutout(image, { box }));
    expect(Buffer.compare(Buffer.from(data), image.data)).toBe(0);
  });

  test('fields may be getters on a prototype, as those of ImageData and DOMRect are', async () => {
    expect(await cutout(Object.create(image), { box: Object.create(box) })).toEqual(
      await cutout(image, { box }),
    );
  });

  test('the caller may reuse its inputs as soon as the call returns', async () => {
    const inputs = () => [
      { data: Buffer.from(image.data), width, height },
      { box: { ...box }, marks: new Uint8Array(width * height), strokes: [structuredClone(objectStroke)] },
    ];
    for (const solve of [cutout, createEditor]) {
      const [source, options] = inputs();
      const pending = solve(source, options);
      source.data.fill(0);
      options.marks.fill(9);
      options.box.x = 1000;
      options.strokes[0].points[0][0] = 0;
      expect((await pending).mask).toEqual((await solve(...inputs())).mask);
    }
  });

  test('a result owns its array', async () => {
    const { mask } = await cutout(image, { box });
    expect(mask.buffer.byteLength).toBe(width * height);
  });

  test('an option that is undefined is left out', async () => {
    expect(await cutout(image, { box, method: undefined, signal: undefined })).toEqual(
      await cutout(image, { box }),
    );
  });

  test.each([
    [undefined, /^image is undefined/],
    ['photo.jpg', /^image is 'photo.jpg'/],
    [Promise.resolve(image), /^image is a Promise/],
    [{ ...image, data: [1, 2] }, /^image.data is an Array/],
    [{ ...image, data: new Float64Array(width * height) }, /^image.data is a Float64Array/],
    [{ ...image, data: image.data.subarray(1) }, /^image.data has 27647 bytes.*1, 3 or 4/],
    [{ ...image, data: new Uint8Array(2 * width * height) }, /1, 3 or 4/],
    [{ ...image, width: '96' }, /^image.width is '96'/],
    [{ ...image, width: 95.5 }, /^image.width is 95.5/],
    [{ ...image, height: 0 }, /^image is 96×0/],
    [{ ...image, width: -96, height: -72 }, /^image is -96×-72/],
  ])('bad image %# is refused', (source, message) =>
    expectRefusal(cutout(source, { box }), 'invalid-input', message),
  );

  test('options after the last argument are refused, and the index that map passes is not', async () => {
    await expectRefusal(cutout(image, { box }, { threads: 1 }), 'invalid-input', /{ threads } is argument 3/);
    expect(await Promise.all([{ box }].map(cutout.bind(undefined, image)))).toHaveLength(1);
  });

  test.each([
    [{ smoothnes: 1 }, /^smoothnes is not an option.*smoothness/],
    [{ box: { ...box, angle: 3 } }, /^box.angle is not an option/],
    [{ box: [1, 2, 3, 4] }, /^box is an Array.*x, y, width, height/],
    [{ strokes: [{ ...objectStroke, size: 3 }] }, /^strokes\[0\].size is not an option/],
    [{ strokes: [{ ...objectStroke, points: [1, 2] }] }, /^strokes\[0\].points\[0\] is 1/],
    [{ strokes: [objectStroke, click(3, 1, 1)] }, /^strokes\[1\].label is 3/],
    [{ strokes: [click(2, NaN, 1)] }, /^strokes\[0\].*NaN/],
    [{ method: 'magic' }, /^method is 'magic'.*'grabcut'/],
    [{ method: 'constructor' }, /^method is 'constructor'/],
    [{ smoothness: -1 }, /^smoothness is -1/],
    [{ smoothness: '1' }, /^smoothness is '1'/],
    [{ bins: 2.5 }, /^bins is 2.5/],
    [{ bins: 0 }, /^bins is 0/],
    [{ connectivity: 6 }, /^connectivity is 6/],
    [{ contrast: 0 }, /^contrast is 0/],
    [{ prior: { data: new Float32Array(3), width: 2, height: 2 } }, /^prior.*3 values/],
    [{ prior: { data: Float32Array.of(NaN), width: 1, height: 1 } }, /^prior.*NaN/],
    [{ signal: new AbortController() }, /^signal is an AbortController/],
    [{ onProgress: true }, /^onProgress is true/],
  ])('bad option %# is refused', (option, message) =>
    expectRefusal(cutout(image, { box, ...option }), 'invalid-input', message),
  );

  test('a mask of another size is refused', async () => {
    const mask = { mask: truth, width: height, height: width };
    await expectRefusal(evaluateEnergy(image, mask, { method: 'onecut' }), 'invalid-input', /mask is 72×96/);
    await expectRefusal(createEditor(image, { mask }), 'invalid-input', /mask is 72×96/);
  });

  test('an image past the limit is refused before its pixels are touched', async () => {
    const huge = {
      width: 30000,
      height: 30000,
      get data() {
        throw new Error('the pixels were read');
      },
    };
    for (const solve of [cutout, createEditor]) {
      await expectRefusal(solve(huge, { box }), 'too-large', /30000×30000; the limit is \d+ megapixels/);
    }
  });

  test('any options give a mask or a HistocutError', async () => {
    const small = scene({ width: 20, height: 16 }).image;
    const number = fc.oneof(
      { weight: 6, arbitrary: fc.integer({ min: 0, max: 24 }) },
      fc.double(),
      fc.integer(),
    );
    const stroke = fc.record({
      label: fc.integer({ min: 1, max: 2 }),
      radius: number,
      points: fc.array(fc.tuple(number, number), { minLength: 1, maxLength: 3 }),
    });
    const options = fc.record(
      {
        box: fc.record({ x: number, y: number, width: number, height: number }),
        strokes: fc.array(stroke, { maxLength: 3 }),
        method: fc.constantFrom('auto', 'onecut', 'grabcut', 'ftr'),
        smoothness: number,
        histogramWeight: number,
        bins: fc.integer({ min: 0, max: 300 }),
        connectivity: fc.constantFrom(4, 8),
        contrast: fc.boolean(),
      },
      { requiredKeys: [] },
    );
    const settles = (given) =>
      cutout(small, given).then(
        ({ mask, energy }) => mask.length === 320 && Number.isFinite(energy.total),
        (error) => error instanceof HistocutError && error.code === 'invalid-input',
      );
    await fc.assert(fc.asyncProperty(options, settles), { seed: 1, numRuns: 500 });
  });
});
