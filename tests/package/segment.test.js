import { describe, expect, test } from 'vitest';
import { click, overlap, scene } from './scenes.js';
import { differences, entries, expectRefusal } from './support.js';

describe.each(entries)('%s', (_, { cutout, segment }) => {
  const { image, truth, objectStroke, backgroundStroke } = scene({ width: 400, height: 300 });
  const strokes = [
    { ...backgroundStroke, label: 200 },
    { ...objectStroke, label: 7 },
  ];
  const only = (labels, value) => labels.map((label) => (label === value ? 255 : 0));

  test('segment answers in the labels of the marks, and agrees with cutout', async () => {
    const result = await segment(image, { strokes });
    expect(result).toMatchObject({
      width: 400,
      height: 300,
      stop: 'converged',
      iterations: result.trace.length,
    });
    expect(new Set(result.labels)).toEqual(new Set([7, 200]));
    expect(overlap(only(result.labels, 7), truth)).toBeGreaterThan(0.99);
    const { mask } = await cutout(image, { strokes: [backgroundStroke, objectStroke] });
    expect(overlap(only(result.labels, 7), mask)).toBeGreaterThan(0.99);
    const { total, data, smoothness, histogram } = result.energy;
    expect(total).toBeCloseTo(data + smoothness + histogram, 5);
    expect(differences((await segment(image, { strokes })).labels, result.labels)).toBe(0);
  });

  test('one label fills the image', async () => {
    const { labels } = await segment(image, { strokes: [click(9, 5, 5)] });
    expect(new Set(labels)).toEqual(new Set([9]));
  });

  test('all 255 labels keep their marks, even side by side', async () => {
    const marks = new Uint8Array(400 * 300);
    for (let label = 1; label <= 255; label++) marks[150 * 400 + 70 + label] = label;
    const { labels } = await segment(image, { marks });
    expect(marks.every((mark, i) => (mark ? labels[i] === mark : labels[i] > 0))).toBe(true);
  });

  test('progress rises to 1, and an abort rejects with its reason', async () => {
    const fractions = [];
    await segment(image, { strokes, onProgress: (fraction) => fractions.push(fraction) });
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect(fractions.at(-1)).toBe(1);
    const stop = new AbortController();
    const options = { strokes, signal: stop.signal, onProgress: () => stop.abort('enough') };
    await expect(segment(image, options)).rejects.toBe('enough');
  });

  test('bad input names its cause', async () => {
    await expectRefusal(segment(image, {}), 'invalid-input', /nothing is marked/);
    await expectRefusal(segment(image, { marks: new Uint8Array(5) }), 'invalid-input', /marks has 5/);
    await expectRefusal(segment(image, { strokes: [click(256, 1, 1)] }), 'invalid-input', /label is 256/);
    await expectRefusal(segment(image, { strokes, smoothness: -1 }), 'invalid-input', /smoothness is -1/);
    await expectRefusal(segment(image, { strokes, box: {} }), 'invalid-input', /box/);
    const huge = { data: image.data, width: 20000, height: 20000 };
    await expectRefusal(segment(huge, { strokes }), 'too-large', /120 megapixels/);
  });
});
