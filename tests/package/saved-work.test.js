import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { click, scene } from './scenes.js';
import { entries, expectRefusal } from './support.js';

const { image, box, backgroundStroke } = scene();
const throughJson = (value) => JSON.parse(JSON.stringify(value));

describe.each(entries)('%s', (_, { createEditor, createLabelEditor, toCocoRle }) => {
  const open = (saved, photo = image) =>
    (saved.kind === 'labels' ? createLabelEditor : createEditor)(photo, { saved });

  async function stateOf(editor) {
    const pixels = editor.mask ?? editor.labels;
    const regions = {};
    for (const label of new Set(pixels))
      regions[label] = (
        await toCocoRle({ ...editor, mask: pixels.map((value) => Number(value === label)) })
      ).counts;
    const { box: ownBox, boxes, names, method, background } = editor;
    return throughJson({
      regions,
      marks: editor.markRuns.join(' '),
      box: ownBox,
      boxes,
      names,
      method,
      background,
    });
  }

  /** Every state, by undoing all the way and then redoing. */
  async function historyOf(editor) {
    let position = 0;
    for (; editor.canUndo; position++) await editor.undo();
    const states = [await stateOf(editor)];
    while (editor.canRedo) states.push(await editor.redo().then(() => stateOf(editor)));
    return { position, states };
  }

  async function worked() {
    const editor = await createEditor(image, { box, smoothness: 20 });
    await editor.addStroke(backgroundStroke);
    await editor.paint(click(1, 48, 36, 3));
    await editor.addStroke(click(3, 24, 36, 4));
    await editor.undo();
    return editor;
  }

  test('it reopens with the same mask, marks, undo and redo, and goes on alike', async () => {
    const editor = await worked();
    const saved = await editor.save();
    expect(saved).toEqual(throughJson(saved));
    expect(saved).toMatchObject({ format: 'histocut-edit', version: 1, weights: { smoothness: 20 } });
    const again = await open({ ...saved, note: "an application's own field" });
    expect(await again.save()).toEqual(saved);
    expect(await historyOf(again)).toEqual(await historyOf(editor));
    for (const each of [editor, again]) await each.addStroke(click(1, 66, 36, 2));
    expect(again.mask).toEqual(editor.mask);
  });

  // These files must never be changed: they stand for what users have stored.
  test.each(['cutout', 'labels'])('the %s that version 1 saved opens as it was', async (kind) => {
    const { saved, history } = JSON.parse(
      readFileSync(join(import.meta.dirname, `saved/${kind}-1.json`), 'utf8'),
    );
    // On a blank photo no solver could find these masks again.
    const blank = { ...image, data: new Uint8Array(image.width * image.height) };
    expect(await historyOf(await open(saved, blank))).toEqual(history);
  });

  test('damaged, newer and misplaced work is refused, with the cause', async () => {
    const saved = await (await worked()).save();
    const [first, ...rest] = saved.steps;
    const refused = (change, message) =>
      expectRefusal(open({ ...saved, ...change }), 'invalid-input', message);
    await refused({ version: 2 }, /version 2.*needs a newer histocut/);
    await refused({ format: 'psd' }, /format: 'histocut-edit'/);
    await refused({ steps: undefined }, /damaged: saved.steps/);
    await refused({ position: 9 }, /damaged/);
    await refused({ steps: rest }, /damaged/);
    await refused({ steps: [first.slice(0, -1), ...rest] }, /damaged/);
    await refused({ steps: [`${first.slice(0, 70)}o${first.slice(71)}`, ...rest] }, /damaged/);
    await expectRefusal(
      open(saved, scene({ width: 72, height: 96 }).image),
      'invalid-input',
      /96×72 image, but this image is 72×96/,
    );
    await expectRefusal(createLabelEditor(image, { saved }), 'invalid-input', /is a cut-out/);
    await expectRefusal(createEditor(image, { saved, box }), 'invalid-input', /its own first state/);
  });
});
