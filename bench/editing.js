// The editors' soft edges from a few strokes, and their strokes and saved work at 13 megapixels.
import { basename, join } from 'node:path';
import { caseFolders, loadLargePhoto, readPlane } from './lib/data.js';
import { createEditor, createLabelEditor, cutout, matte, readImage } from './lib/one-thread.js';
import { mean, median, printTable, significant, sum, timed } from './lib/report.js';

/** The centre of the square of this radius in which `weightOf` sums to most. */
function heaviest({ width, height }, radius, weightOf) {
  const sums = new Float64Array((width + 1) * (height + 1));
  const at = (x, y) => sums[Math.min(Math.max(y, 0), height) * (width + 1) + Math.min(Math.max(x, 0), width)];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++)
      sums[(y + 1) * (width + 1) + x + 1] = weightOf(y * width + x) + at(x, y + 1) + at(x + 1, y) - at(x, y);
  }
  let best = { weight: 0 };
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const [left, top, right, bottom] = [x - radius, y - radius, x + radius + 1, y + radius + 1];
      const weight = at(right, bottom) - at(left, bottom) - at(right, top) + at(left, top);
      if (weight > best.weight) best = { weight, point: [x + 0.5, y + 0.5] };
    }
  }
  return best;
}

/** A click in the largest square, if any, of solid pixels that are on the wrong side. */
function correction(editor, alpha) {
  for (const radius of [24, 12, 6, 3]) {
    for (const [label, solid] of [
      [1, 0],
      [2, 255],
    ]) {
      const { weight, point } = heaviest(editor, radius, (i) =>
        Number(alpha[i] === solid && editor.mask[i] !== solid),
      );
      if (weight === (2 * radius + 1) ** 2) return { label, radius: Math.min(radius, 5), points: [point] };
    }
  }
  return undefined;
}

/** A wide stroke along the strands that the matte has missed or made solid, for as long as they go on. */
function hairStroke(editor, alpha, estimate) {
  const radius = Math.round(editor.width / 25);
  const missed = alpha.map((value, i) => (estimate[i] % 255 === 0 ? Math.abs(value - estimate[i]) : 0));
  const points = [];
  const distance = (i, [x, y]) => Math.hypot((i % editor.width) - x, i / editor.width - y);
  while (points.length < 8) {
    const isNear = (i) => points.length === 0 || distance(i, points.at(-1)) < 3 * radius;
    const { weight, point } = heaviest(editor, radius, (i) => missed[i] && isNear(i) * missed[i]);
    if (weight < 3 * (2 * radius) ** 2) break;
    points.push(point);
    for (let i = 0; i < missed.length; i++) if (missed[i] && distance(i, point) < 1.3 * radius) missed[i] = 0;
  }
  return points.length > 0 ? { label: 3, radius, points } : undefined;
}

async function softEdges(folder) {
  const image = await readImage(join(folder, 'image.png'));
  const [{ data: alpha }, trimap] = await Promise.all(
    ['alpha', 'trimap'].map((name) => readPlane(join(folder, `${name}.png`))),
  );
  const errorOf = (estimate) =>
    alpha.reduce((total, value, i) => total + Math.abs(value - estimate.alpha[i]), 0);
  const { x, y, width, height } = (await cutout(image, { marks: alpha.map((value) => (value > 25 ? 2 : 1)) }))
    .bounds;
  const editor = await createEditor(image, {
    box: { x: x - 10, y: y - 10, width: width + 20, height: height + 20 },
  });
  const errors = [errorOf(await editor.matte())];
  for (let strokes = 0; strokes < 8; strokes++) {
    const stroke =
      (strokes < 5 && correction(editor, alpha)) || hairStroke(editor, alpha, (await editor.matte()).alpha);
    if (stroke) await editor.addStroke(stroke);
  }
  errors.push(errorOf(await editor.matte()), errorOf(await matte(image, { trimap })));
  editor.dispose();
  return errors.map((error) => error / 255 / trimap.data.filter((value) => value % 255).length);
}

async function largePhoto(data) {
  const { image, box } = await loadLargePhoto(data, 'lantern.jpg');
  const cut = await createEditor(image, { box });
  const boxes = [1, 2, 3, 4, 5].map((i) => ({
    label: i + 1,
    x: (0.32 + 0.11 * i) * image.width,
    y: 0.3 * image.height,
    width: 0.1 * image.width,
    height: 0.4 * image.height,
  }));
  const labels = await createLabelEditor(image, { boxes: [{ label: 1, ...box }, ...boxes] });
  const outline = cut.mask.slice();
  const strokeTimes = [[], []];
  // Strokes lie across the object's left and right edges, adding and removing in turn.
  for (let i = 0; i < 50; i++) {
    const y = Math.round(box.y + (0.3 + 0.012 * i) * box.height);
    const row = outline.subarray(y * image.width, (y + 1) * image.width);
    const x = i % 4 < 2 ? row.indexOf(255) : row.lastIndexOf(255);
    const stroke = (label) => ({
      label,
      radius: 8,
      points: [
        [x - 30, y],
        [x + 30, y],
      ],
    });
    strokeTimes[0].push((await timed(() => cut.addStroke(stroke(1 + (i % 2))))).milliseconds);
    strokeTimes[1].push((await timed(() => labels.addStroke(stroke(i % 2)))).milliseconds);
  }
  const rows = [];
  for (const [index, [editor, open]] of [
    [cut, createEditor],
    [labels, createLabelEditor],
  ].entries()) {
    const text = JSON.stringify(await editor.save());
    const [reopenings, cuts] = [[], []];
    for (let run = 0; run < 15; run++) {
      reopenings.push(
        (await timed(async () => (await open(image, { saved: JSON.parse(text) })).dispose())).milliseconds,
      );
      cuts.push((await timed(() => cutout(image, { box }))).milliseconds);
    }
    rows.push({
      editor: open === createEditor ? 'cut-out' : 'six labels',
      'a stroke, ms': significant(mean(strokeTimes[index])),
      'saved, kB': significant(text.length / 1000),
      'reopening, ms': significant(median(reopenings)),
      'one cut, ms': significant(median(cuts)),
    });
  }
  return rows;
}

export default async function benchmark(data) {
  const cases = [];
  for (const folder of caseFolders(data, 'matting')) cases.push([basename(folder), await softEdges(folder)]);
  cases.push([
    'mean',
    [0, 1, 2].map((column) => sum(cases.map(([, errors]) => errors[column])) / cases.length),
  ]);
  const rows = cases.map(([name, [fromBox, fromStrokes, fromTrimap]]) => ({
    name,
    box: fromBox.toFixed(4),
    'and eight strokes': fromStrokes.toFixed(4),
    trimap: fromTrimap.toFixed(4),
    ratio: (fromStrokes / fromTrimap).toFixed(2),
  }));
  printTable('Alpha error', rows);
  printTable('Fifty strokes at 13 megapixels', await largePhoto(data));
}
