import { describe, expect, test } from 'vitest';
import { area, click, overlap, randomBytes } from './scenes.js';
import { differences, entries, expectRefusal } from './support.js';

/** Three discs of their own colours, which are labels 1 to 3, on a noisy grey. */
const [width, height] = [300, 120];
const colours = [
  [120, 120, 125],
  [210, 50, 40],
  [40, 170, 70],
  [50, 70, 200],
];
const centre = (label) => [100 * label - 50, 60];
const truth = new Uint8Array(width * height).map((_, i) => {
  const label = 1 + Math.floor((i % width) / 100);
  return Math.hypot((i % width) + 0.5 - centre(label)[0], Math.floor(i / width) + 0.5 - 60) < 35 ? label : 0;
});
const random = randomBytes(3);
const data = new Uint8Array(3 * truth.length).map(
  (_, i) => colours[truth[Math.floor(i / 3)]][i % 3] + (random() >> 4),
);
const image = { data, width, height };
const boxOf = (label) => ({ label, x: 100 * label - 92, y: 18, width: 84, height: 84 });
const only = (labels, label) => labels.map((value) => Number(value === label));

describe.each(entries)('%s', (_, { createLabelEditor, segment }) => {
  test('label 0 is the background, whichever label that has', async () => {
    const editor = await createLabelEditor(image, { background: 5, boxes: [boxOf(1), boxOf(2)] });
    await editor.paint(click(0, ...centre(1), 4));
    await editor.addStroke(click(0, ...centre(2), 4));
    expect([1, 2].map((label) => editor.labels[60 * width + centre(label)[0]])).toEqual([5, 5]);
    expect(editor.labels).not.toContain(0);
  });

  test('boxes and strokes add objects, and each leaves the others alone', async () => {
    const editor = await createLabelEditor(image);
    expect(area(editor.labels)).toBe(0);
    await editor.addBox(boxOf(1));
    await editor.addStroke(click(2, ...centre(2), 4));
    const before = editor.labels.slice();
    const { changed } = await editor.addBox(boxOf(3));
    expect(changed.x).toBeGreaterThan(200);
    expect(differences(editor.labels, before)).toBe(area(only(editor.labels, 3)));
    for (const label of [1, 2, 3])
      expect(overlap(only(editor.labels, label), only(truth, label))).toBeGreaterThan(0.97);
    expect(editor.boxes).toEqual([boxOf(1), boxOf(3)]);
  });

  test('a stroke moves the region under it to its label, or to the background', async () => {
    const editor = await createLabelEditor(image, { labels: truth });
    await editor.addStroke({
      label: 1,
      radius: 4,
      points: [
        [130, 60],
        [170, 60],
      ],
    });
    await editor.addStroke({
      label: 0,
      radius: 4,
      points: [
        [230, 60],
        [270, 60],
      ],
    });
    expect(
      differences(
        editor.labels,
        truth.map((label) => [0, 1, 1, 0][label]),
      ),
    ).toBeLessThan(0.02 * area(truth));
  });

  test('a stroke on the surroundings makes its label the background', async () => {
    const editor = await createLabelEditor(image);
    await editor.addStroke({
      label: 9,
      radius: 3,
      points: [
        [5, 115],
        [5, 5],
        [295, 5],
      ],
    });
    await editor.addStroke(click(2, ...centre(2), 4));
    expect([editor.background, editor.labels[0], editor.labels.at(-1)]).toEqual([9, 9, 9]);
    expect(overlap(only(editor.labels, 2), only(truth, 2))).toBeGreaterThan(0.97);
  });

  test('its first state is that of segment', async () => {
    const options = { boxes: [1, 2, 3].map(boxOf) };
    const editor = await createLabelEditor(image, options);
    expect([differences(editor.labels, (await segment(image, options)).labels), editor.canUndo]).toEqual([
      0,
      false,
    ]);
  });

  test('painting, removing, naming and clearing are exact, and are all undone', async () => {
    const editor = await createLabelEditor(image, { labels: truth, names: { 1: 'red', 2: 'green' } });
    await editor.paint({
      label: 3,
      radius: 0,
      points: [
        [0.5, 0.5],
        [9.5, 0.5],
      ],
    });
    expect(differences(editor.labels, truth.slice().fill(3, 0, 10))).toBe(0);
    await editor.removeLabel(3);
    await editor.removeLabel(2);
    expect([differences(editor.labels, only(truth, 1)), editor.names, editor.markRuns.length]).toEqual([
      0,
      { 1: 'red' },
      0,
    ]);
    await editor.setName(1, ' rouge ');
    await editor.clear();
    expect([area(editor.labels), editor.names]).toEqual([0, { 1: 'rouge' }]);
    while (editor.canUndo) await editor.undo();
    expect([differences(editor.labels, truth), editor.names]).toEqual([0, { 1: 'red', 2: 'green' }]);
  });

  test('bad labels and names are refused, and change nothing', async () => {
    const editor = await createLabelEditor(image, { names: { 1: 'café' } });
    await expectRefusal(editor.setName(2, 'cafe\u0301'), 'invalid-input', /label 1 is already named/);
    await expectRefusal(editor.setName(2, '\u00a0'), 'invalid-input', /blank/);
    await expectRefusal(editor.addStroke(click(256, 1, 1)), 'invalid-input', /label is 256/);
    await expectRefusal(editor.addBox({ ...boxOf(1), label: 0 }), 'invalid-input', /label is 0/);
    await expectRefusal(editor.removeLabel(0), 'invalid-input', /label is 0/);
    expect(editor.canUndo).toBe(false);
  });
});
