import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { area, click, overlap, scene } from './scenes.js';
import { differences, entries, expectRefusal } from './support.js';

const { image, truth, box, objectStroke } = scene();
const { width, height } = image;

describe.each(entries)('%s', (_, { applyMask, createEditor, evaluateEnergy }) => {
  /** The mask of a new editor after these strokes and boxes. */
  async function replay(edits) {
    const editor = await createEditor(image);
    for (const edit of edits) await apply(editor, edit);
    editor.dispose();
    return editor.mask;
  }
  const apply = (editor, edit, controls) =>
    edit.points ? editor.addStroke(edit, controls) : editor.setBox(edit, controls);

  test('it starts empty, and updates one array in place', async () => {
    const editor = await createEditor(image);
    const { mask } = editor;
    expect([editor.width, editor.height, editor.canUndo, editor.canRedo, area(mask)]).toEqual([
      width,
      height,
      false,
      false,
      0,
    ]);
    const result = await editor.setBox(box);
    expect(Object.keys(result).sort()).toEqual(['changed', 'energy', 'iterations', 'stop', 'trace']);
    expect(editor.mask).toBe(mask);
    expect(overlap(mask, truth)).toBeGreaterThan(0.97);
  });

  test('a first stroke gives the object around it', async () => {
    expect(overlap(await replay([objectStroke]), truth)).toBeGreaterThan(0.9);
  });

  test('it starts from a mask, which may be another editor', async () => {
    const first = await createEditor(image, { mask: { mask: truth, width, height } });
    const second = await createEditor(image, { mask: first });
    expect(second.mask).toEqual(truth);
    await second.addStroke(click(1, 30, 36, 2));
    expect(second.mask[36 * width + 30]).toBe(0);
    expect(first.mask).toEqual(truth);
  });

  test('it is a Mask', async () => {
    const editor = await createEditor(image, { box });
    const plain = { mask: editor.mask, width, height };
    expect(applyMask(image, editor)).toEqual(applyMask(image, plain));
    const options = { box, method: 'onecut' };
    expect(await evaluateEnergy(image, editor, options)).toEqual(await evaluateEnergy(image, plain, options));
  });

  test('with nothing to undo or redo, nothing changes', async () => {
    const editor = await createEditor(image, { box });
    const before = editor.mask.slice();
    for (const result of [await editor.undo(), await editor.redo()]) {
      expect(result).toMatchObject({ changed: null, energy: { total: expect.any(Number) } });
    }
    expect(editor.mask).toEqual(before);
  });

  test('strokes that arrive during a solve are all kept, in order', async () => {
    const strokes = Array.from({ length: 10 }, (_, i) => click(1 + (i % 2), 20 + 3 * i, 30, 5));
    const editor = await createEditor(image);
    await Promise.all([box, ...strokes].map((edit) => apply(editor, edit)));
    expect(editor.mask).toEqual(await replay([box, ...strokes]));
  });

  test('its mask depends only on the edits that survive undo, errors and aborts', async () => {
    const position = [fc.integer({ min: 0, max: width }), fc.integer({ min: 0, max: height })];
    const stroke = fc.tuple(fc.constantFrom(1, 2), ...position, fc.nat(5)).map((values) => click(...values));
    const edit = fc.oneof(stroke, stroke, fc.constantFrom(box, { ...box, width: 40 }));
    const step = fc.record({
      action: fc.oneof(edit, fc.constantFrom('undo', 'undo', 'redo')),
      mishap: fc.constantFrom(
        'none',
        'none',
        'none',
        'invalid',
        'abort at once',
        'abort first',
        'abort last',
      ),
    });

    async function follows(steps) {
      const editor = await createEditor(image);
      const done = [];
      const undone = [];
      for (const { action, mishap } of steps) {
        if (mishap === 'invalid')
          await expectRefusal(editor.addStroke(click(7, 1, 1)), 'invalid-input', /label is 7/);
        const before = editor.mask.slice();
        const controller = new AbortController();
        const onProgress = (fraction) => {
          if (mishap === 'abort first' || (mishap === 'abort last' && fraction === 1)) controller.abort();
        };
        const controls = { signal: controller.signal, onProgress };
        const pending =
          typeof action === 'string' ? editor[action](controls) : apply(editor, action, controls);
        if (mishap === 'abort at once') controller.abort();
        const result = await pending.catch((error) => void expect(error).toBe(controller.signal.reason));
        expect(result === undefined).toBe(controller.signal.aborted);

        if (result && action === 'undo') undone.push(...done.splice(-1));
        else if (result && action === 'redo') done.push(...undone.splice(-1));
        else if (result) {
          done.push(action);
          undone.length = 0;
        }
        expect([editor.canUndo, editor.canRedo]).toEqual([done.length > 0, undone.length > 0]);
        expect(differences(editor.mask, await replay(done))).toBe(0);
        if (result) expect(result.changed === null).toBe(differences(before, editor.mask) === 0);
      }
      editor.dispose();
    }
    await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 14 }), follows), {
      seed: 1,
      numRuns: 15,
    });
  });

  test('many editors can be open at once', async () => {
    const editors = [];
    for (let i = 0; i < 24; i++) {
      editors.push(await createEditor(image));
      await editors[i].setBox(box);
      await editors[i].addStroke(click(1, 30 + i, 30, 3));
      await editors[i].undo();
    }
    await Promise.all(editors.map((editor) => editor.redo()));
    for (const [i, { mask }] of editors.entries()) {
      expect(differences(mask, await replay([box, click(1, 30 + i, 30, 3)]))).toBe(0);
    }
  });

  test.each(['dispose', Symbol.dispose])('%s lets running work end, and refuses more', async (dispose) => {
    const editor = await createEditor(image);
    await editor.setBox(box, { onProgress: () => editor[dispose]() });
    expect(editor.mask).toEqual(await replay([box]));
    await expectRefusal(editor.undo(), 'invalid-input', /disposed/);
    await expectRefusal(editor.addStroke(objectStroke), 'invalid-input', /disposed/);
  });
});
