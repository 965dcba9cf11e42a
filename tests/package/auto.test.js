// What the default method must get right on drawn scenes, and what its options and its energy mean.
import { createEditor, cutout, evaluateEnergy, segment } from 'histocut';
import { describe, expect, test } from 'vitest';
import { drawn } from './drawings.js';
import { area, click, overlap, scene } from './scenes.js';
import { differences, expectRefusal } from './support.js';

const disc = (x, y, r, fill) => `<circle cx="${x}" cy="${y}" r="${r}" fill="${fill}"/>`;
const ground = (fill) => `<rect width="100%" height="100%" fill="${fill}"/>`;
const boxOf = (x, y, width, height) => ({ x, y, width, height });
const [left, right] = [disc(110, 150, 50, '#d23c32'), disc(290, 150, 50, '#d23c32')];

describe('a prior', () => {
  test.each([
    ['a background click takes away the disc that it is on', left + right, click(1, 290, 150, 3), left],
    ['an object click adds the disc that it is on', left, click(2, 290, 150, 3), left + right],
  ])('%s', async (_, before, stroke, after) => {
    const { image, maskOf } = await drawn(ground('#2850a0') + left + right);
    const { mask } = await cutout(image, { prior: await maskOf(before), strokes: [stroke] });
    expect(overlap(mask, (await maskOf(after)).mask)).toBeGreaterThan(0.97);
  });

  test('counts together with a box', async () => {
    const { image, maskOf } = await drawn(ground('#2850a0') + left + right);
    const expected = (await maskOf(left)).mask;
    for (const [prior, box] of [
      [left, boxOf(50, 90, 300, 120)],
      [left + right, boxOf(50, 90, 120, 120)],
    ]) {
      expect(
        overlap((await cutout(image, { prior: await maskOf(prior), box })).mask, expected),
      ).toBeGreaterThan(0.97);
    }
  });

  test('keeps its thin parts if it is good', async () => {
    const arm = '<path d="M500 400L1100 150L1150 300" stroke="#7a7068" stroke-width="3" fill="none"/>';
    const glasses = disc(400, 450, 150, '#201810') + arm;
    const { image, maskOf } = await drawn(ground('#908880') + glasses, {
      width: 1200,
      height: 900,
      noise: 20,
    });
    const prior = await maskOf(glasses);
    expect(differences((await cutout(image, { prior })).mask, prior.mask)).toBeLessThan(60);
  });

  test('may be bytes of 0 and 1, a Mask or a result', async () => {
    const { image, truth, box } = scene();
    const { width, height } = image;
    for (const method of ['auto', 'grabcut']) {
      const expected = await cutout(image, { method, prior: { data: truth, width, height } });
      for (const prior of [
        { data: truth.map((value) => value & 1), width, height },
        { mask: truth.map((value, i) => value && 1 + (i % 200)), width, height },
      ]) {
        expect(await cutout(image, { method, prior })).toEqual(expected);
      }
    }
    expect(
      overlap((await cutout(image, { prior: await cutout(image, { box }) })).mask, truth),
    ).toBeGreaterThan(0.99);
  });
});

describe('graphics', () => {
  const frame =
    '<rect x="100" y="70" width="200" height="160" fill="none" stroke="#302018" stroke-width="24"/>';
  const ring = '<circle cx="200" cy="150" r="90" fill="none" stroke="#182848" stroke-width="26"/>';

  test.each([
    ['a frame in a snug box', frame, { box: boxOf(86, 56, 228, 188) }],
    ['a ring in a snug box', ring, { box: boxOf(95, 45, 210, 210) }],
    ['a ring from a click', ring, { strokes: [click(2, 110, 150, 3)] }],
    ['a ring from nothing', ring, {}],
  ])('%s is kept whole, without its hole', async (_, shape, options) => {
    const { image, maskOf } = await drawn(ground('white') + shape, { noise: 0 });
    expect(overlap((await cutout(image, options)).mask, (await maskOf(shape)).mask)).toBeGreaterThan(0.95);
  });

  test('a logo keeps all seven letters', async () => {
    const paths = [
      'v40m0-20h20m0-20v40',
      'h20m-10 0v40m-10 0h20',
      'h20h-20v20h20v20h-20',
      'h20m-10 0v40',
      'h20v40h-20z',
      'h20h-20v40h20',
      'v40h20v-40',
    ];
    const letters = paths.map(
      (path, i) => `<path d="M${130 + 36 * i} 130${path}" fill="none" stroke="#222" stroke-width="6"/>`,
    );
    const badge = disc(65, 150, 42, '#e04020');
    const { image, maskOf } = await drawn(ground('white') + badge + letters.join(''), { noise: 0 });
    const { mask } = await cutout(image, { box: boxOf(15, 100, 365, 100) });
    for (const part of [badge, ...letters]) {
      const wanted = (await maskOf(part)).mask;
      expect(area(wanted.map((value, i) => value & mask[i])) / area(wanted)).toBeGreaterThan(0.9);
    }
    expect(overlap(mask, (await maskOf(badge + letters.join(''))).mask)).toBeGreaterThan(0.9);
  });

  const mug = `<path d="M245 115a42 42 0 0 1 0 84" fill="none" stroke="#e9e9e9" stroke-width="15"/>
    <linearGradient id="glaze"><stop stop-color="#dcdcdc"/><stop offset="0.4" stop-color="#fdfdfd"/>
    <stop offset="1" stop-color="#e2e2e2"/></linearGradient>
    <path d="M120 75q65-14 130 0v145q-65 24-130 0z" fill="url(#glaze)"/>`;
  const shadow = `<filter id="soft" y="-2" height="5"><feGaussianBlur stdDeviation="7"/></filter>
    <ellipse cx="200" cy="232" rx="95" ry="12" opacity="0.3" filter="url(#soft)"/>`;

  test.each([
    ['a box', { box: boxOf(105, 58, 200, 195) }],
    ['one tap', { strokes: [click(2, 180, 150, 3)] }],
    ['nothing', {}],
  ])('a white mug on white comes without its shadow, from %s', async (_, options) => {
    const { image, maskOf } = await drawn(ground('white') + shadow + mug, { noise: 0 });
    expect(overlap((await cutout(image, options)).mask, (await maskOf(mug)).mask)).toBeGreaterThan(0.93);
  });

  test('on a transparent ground, dark parts are kept', async () => {
    const figure = disc(170, 150, 70, '#e8c030') + disc(250, 150, 45, '#000');
    const { image, maskOf } = await drawn(figure, { noise: 0 });
    const { mask } = await cutout(image, { box: boxOf(90, 70, 215, 160) });
    expect(overlap(mask, (await maskOf(figure)).mask)).toBeGreaterThan(0.97);
  });
});

describe('the energy', () => {
  const { image, box, truth, objectStroke } = scene({ width: 320, height: 240, noise: 150 });
  const { width, height } = image;
  const prior = { data: scene({ width: 16, height: 12 }).truth, width: 16, height: 12 };
  const inputs = [{}, { box }, { strokes: [objectStroke] }, { prior }, { box, prior, dataWeight: 2 }];

  test.each(inputs.map((options) => [Object.keys(options), options]))(
    'from %j is the one reported, and falls',
    async (_, options) => {
      const result = await cutout(image, options);
      expect(await evaluateEnergy(image, result, options)).toEqual(result.energy);
      expect(result.trace.at(-1)).toBe(result.energy.total);
      expect(result.trace).toEqual(result.trace.toSorted((a, b) => b - a));
      for (const shift of [1, -2, width]) {
        const moved = { ...result, mask: result.mask.map((_, i) => result.mask[i + shift] ?? 0) };
        expect((await evaluateEnergy(image, moved, options)).total).toBeGreaterThan(result.energy.total);
      }
    },
  );

  test('depends on the box, the marks and the prior', async () => {
    const terms = await Promise.all(
      inputs.map((options) => evaluateEnergy(image, { mask: truth, width, height }, options)),
    );
    expect(new Set(terms.map(({ data }) => data)).size).toBe(inputs.length);
  });

  test('counts every pixel of a large mask', async () => {
    const large = scene({ width: 2000, height: 1500 });
    const score = (mask) => evaluateEnergy(large.image, { ...large.image, mask }, { box: large.box });
    const whole = await score(large.truth);
    for (const phase of [0, 3]) {
      const { data } = await score(large.truth.map((value, i) => (i % 8 === phase ? value : 0)));
      expect(data / whole.data).toBeCloseTo(1 / 8, 2);
    }
  });

  test.each([
    ['smoothness', 'smoothness', 60, 3],
    ['histogramWeight', 'histogram', 3, 3],
    ['histogramWeight', 'histogram', 0, 0],
    ['dataWeight', 'data', 0.5, 0.5],
  ])('%s scales the %s term alone', async (option, term, value, factor) => {
    const mask = { mask: truth, width, height };
    const [usual, scaled] = await Promise.all(
      [{}, { [option]: value }].map((more) => evaluateEnergy(image, mask, { box, ...more })),
    );
    for (const name of ['data', 'smoothness', 'histogram']) {
      expect(scaled[name] / usual[name]).toBeCloseTo(name === term ? factor : 1, 3);
    }
  });

  test.each([
    [{ smoothness: 200 }],
    [{ histogramWeight: 0 }],
    [{ dataWeight: 0.2 }],
    [{ bins: 2 }],
    [{ bins: 64 }, { bins: 24 }],
    [{ bins: 256 }, { bins: 200 }],
    [{ connectivity: 4 }],
    [{ contrast: false }],
  ])('%j changes the mask', async (one, other = {}) => {
    const [a, b] = await Promise.all([one, other].map((options) => cutout(image, { box, ...options })));
    expect(differences(a.mask, b.mask)).toBeGreaterThan(0);
  });
});

describe('bounds and confidence', () => {
  test('bound the mask, and are high for a plain subject', async () => {
    const { image } = await drawn(
      `${ground('#2850a0')}<rect x="120" y="80" width="150" height="130" fill="#e0c030"/>`,
    );
    const result = await cutout(image);
    expect(result.bounds).toEqual(boxOf(120, 80, 150, 130));
    expect(result.confidence).toBeGreaterThan(0.9);
    expect(await cutout(image, { box: boxOf(100, 60, 190, 170), method: 'grabcut' })).toSatisfy(
      ({ bounds, ...rest }) => bounds.width === 150 && !('confidence' in rest),
    );
  });

  test('say so when there is nothing to find', async () => {
    const blank = (alpha) => ({ data: new Uint8Array(64 * 48 * 4).fill(alpha), width: 64, height: 48 });
    expect(await cutout(blank(0))).toMatchObject({ bounds: null, confidence: 0 });
    expect((await cutout(blank(255))).confidence).toBe(0);
  });
});

describe('editor.select', () => {
  test('starts again from a tap or from the subject, and can be undone', async () => {
    const { image, maskOf } = await drawn(ground('#2850a0') + left + right);
    const editor = await createEditor(image, {
      box: boxOf(50, 90, 120, 120),
      strokes: [click(1, 300, 160, 3)],
    });
    const boxed = editor.mask.slice();
    await editor.select([290, 150]);
    expect(overlap(editor.mask, (await maskOf(right)).mask)).toBeGreaterThan(0.97);
    await editor.select();
    expect(differences(editor.mask, (await cutout(image)).mask)).toBe(0);
    await expectRefusal(editor.select([400, 10]), 'invalid-input', /\[400, 10\] lies outside/);
    await editor.undo();
    await editor.undo();
    expect(differences(editor.mask, boxed)).toBe(0);
  });
});

describe('segment', () => {
  const only = (labels, value) => labels.map((label) => (label === value ? 255 : 0));
  const [back, front] = [disc(160, 150, 80, '#d23c32'), disc(250, 160, 55, '#e6d23c')];
  const boxes = [
    { label: 5, ...boxOf(74, 64, 172, 172) },
    { label: 9, ...boxOf(190, 100, 120, 120) },
  ];

  test('shares out overlapping boxes, and gives 0 or `background` to the rest', async () => {
    const { image, maskOf } = await drawn(ground('#2850a0') + back + front);
    const [{ mask: both }, { mask: near }] = await Promise.all([back + front, front].map(maskOf));
    const { labels } = await segment(image, { boxes });
    expect(overlap(only(labels, 9), near)).toBeGreaterThan(0.97);
    expect(overlap(labels, both)).toBeGreaterThan(0.98);
    expect(new Set(labels)).toEqual(new Set([0, 5, 9]));
    expect(
      differences(
        (await segment(image, { boxes, background: 7 })).labels,
        labels.map((label) => label || 7),
      ),
    ).toBe(0);
  });

  test('takes boxes and marks together, and several boxes of one label', async () => {
    const middle = disc(200, 60, 30, '#3cb450');
    const { image, maskOf } = await drawn(ground('#2850a0') + left + right + middle);
    const twins = [50, 230].map((x) => ({ label: 4, ...boxOf(x, 90, 120, 120) }));
    const { labels } = await segment(image, { boxes: twins, strokes: [click(6, 200, 60, 3)] });
    expect(overlap(only(labels, 4), (await maskOf(left + right)).mask)).toBeGreaterThan(0.97);
    expect(overlap(only(labels, 6), (await maskOf(middle)).mask)).toBeGreaterThan(0.95);
  });

  test('gives a transparent line between two objects to the background', async () => {
    const { image } = await drawn(ground('#2850a0') + back + front);
    for (let y = 0; y < 300; y++) image.data[4 * (y * 400 + 210) + 3] = 0;
    const strokes = [
      {
        label: 1,
        radius: 2,
        points: [
          [10, 290],
          [10, 10],
          [390, 10],
          [390, 290],
        ],
      },
      click(2, 150, 150, 3),
      click(3, 260, 160, 3),
    ];
    const { labels } = await segment(image, { strokes });
    expect(new Set(labels.filter((_, i) => i % 400 === 210))).toEqual(new Set([1]));
  });

  test.each([
    [{ boxes: [{ ...boxes[0], label: 0 }] }, /boxes\[0\]\.label is 0/],
    [{ boxes: [boxes[0], { ...boxes[1], x: 900 }] }, /x: 900.*outside/],
    [{ boxes: [boxOf(1, 1, 9, 9)] }, /boxes\[0\]\.label is undefined/],
    [{ boxes, background: 9 }, /boxes\[1\]\.label is 9, which is the background/],
    [{ boxes, background: 256 }, /background is 256/],
  ])('refuses %j', (options, message) =>
    expectRefusal(segment(scene({ width: 400, height: 300 }).image, options), 'invalid-input', message),
  );
});
