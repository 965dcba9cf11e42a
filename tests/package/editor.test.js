import { join } from 'node:path';
import fc from 'fast-check';
import { readImage } from 'histocut';
import { describe, expect, test } from 'vitest';
import { area, click, overlap, scene } from './scenes.js';
import { differences, entries, expectRefusal, root } from './support.js';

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

  test('paint changes the brushed pixels alone, and later strokes keep them', async () => {
    const editor = await createEditor(image, { mask: { mask: truth, width, height } });
    const { changed } = await editor.paint({
      label: 1,
      radius: 0,
      points: [
        [24.5, 36.5],
        [25.5, 36.5],
      ],
    });
    expect([differences(editor.mask, truth), changed]).toEqual([2, { x: 24, y: 36, width: 2, height: 1 }]);
    await editor.addStroke(click(2, 30, 36, 2));
    expect(editor.mask[36 * width + 25]).toBe(0);
    await editor.undo();
    await editor.undo();
    expect(editor.mask).toEqual(truth);
  });

  test('writing into the mask does not spoil the next result', async () => {
    const editor = await createEditor(image);
    await editor.setBox(box);
    editor.mask.fill(255);
    await editor.addStroke(click(1, 30, 36, 2));
    expect(differences(editor.mask, await replay([box, click(1, 30, 36, 2)]))).toBe(0);
  });

  test('the matte obeys strokes, even against the colours', async () => {
    const editor = await createEditor(image, { box });
    await editor.paint(click(1, 26, 36, 3));
    await editor.paint(click(2, 74, 36, 3));
    const { alpha } = await editor.matte();
    for (let at = 0; at < editor.markRuns.length; at += 4) {
      const [y, left, right, label] = editor.markRuns.subarray(at);
      expect(new Set(alpha.subarray(y * width + left, y * width + right))).toEqual(
        new Set([label === 2 ? 255 : 0]),
      );
    }
    expect(editor.markRuns.length).toBeGreaterThan(40);
  });

  test('a stroke of hair leaves the mask, and lets the matte find a far strand', async () => {
    const hairy = scene({ width: 400, height: 300, noise: 4 });
    const strand = Array.from({ length: 60 }, (_, i) => 150 * 400 + 300 + i);
    for (const pixel of strand)
      for (let c = 0; c < 3; c++)
        hairy.image.data[4 * pixel + c] = (hairy.image.data[4 * pixel + c] + 210 - 75 * c) / 2;
    const editor = await createEditor(hairy.image, { mask: { ...hairy.image, mask: hairy.truth } });
    expect((await editor.matte()).alpha[strand[50]]).toBe(0);
    const { changed } = await editor.addStroke({
      label: 3,
      radius: 10,
      points: [
        [300, 150],
        [360, 150],
      ],
    });
    const { alpha } = await editor.matte();
    expect(changed).toBe(null);
    expect(Math.abs(alpha[strand[50]] - 128)).toBeLessThan(40);
    expect(alpha[strand[50] + 5 * 400]).toBeLessThan(10);
  });

  test('a published method finds a subject whose box is the whole photo', async () => {
    const astronaut = await readImage(join(root, 'web/src/photo/samples/astronaut.webp'));
    const editor = await createEditor(astronaut, { subject: true });
    const subject = editor.mask.slice();
    await editor.setMethod('grabcut');
    expect(overlap(editor.mask, subject)).toBeGreaterThan(0.75);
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
