// What the package costs before and around the solving: download, start, and the crossing into the worker.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as direct from 'histocut';
import * as worker from 'histocut/worker';
import { modules } from '../scripts/lib/cmake.js';
import { root } from '../scripts/lib/shell.js';
import { loadCutoutSet } from './lib/data.js';
import { openCvPath } from './lib/opencv.js';
import { median, printTable, sum, timed } from './lib/report.js';

const kilobytes = (...paths) =>
  (sum(paths.map((path) => gzipSync(readFileSync(path), { level: 9 }).length)) / 1000).toFixed(1);

function download() {
  const size = (names, build, ...scripts) =>
    kilobytes(
      ...[...names.map((name) => `assets/${name}${build}.wasm`), ...scripts].map((file) =>
        join(root, 'dist', file),
      ),
    );
  const row = (feature, names) => ({
    feature,
    wasm: size(names, ''),
    'with `histocut`': size(names, '', 'browser/index.js', 'browser/shared.js'),
    'with `histocut/worker`': size(names, '', 'browser/worker.js', 'browser/shared.js', 'assets/thread.js'),
    'with threads': size(names, '-threads', 'browser/worker.js', 'browser/shared.js', 'assets/threads.js'),
  });
  printTable('Download, kB gzipped, with no tree shaking', [
    ...Object.keys(modules).map((name) => row(name, [name])),
    row('every feature', Object.keys(modules)),
    { feature: 'opencv.js', wasm: kilobytes(openCvPath()) },
  ]);
}

/** Milliseconds from before the import to after `solve`, in a new process. */
function coldStart(solve) {
  const source = `
    import { createRequire } from 'node:module';
    import { scene } from './tests/package/scenes.js';
    const { image, box } = scene({ width: 64, height: 64, channels: 3 });
    const start = performance.now();
    ${solve}
    console.log(performance.now() - start);`;
  return Number(execFileSync(process.execPath, ['--input-type=module', '--eval', source], { cwd: root }));
}

function start() {
  const ours = (entry) => `await (await import('${entry}')).cutout(image, { box });`;
  const programs = {
    'opencv.js': `
      const cv = await createRequire(import.meta.url)(${JSON.stringify(openCvPath())});
      const pixels = cv.matFromArray(64, 64, cv.CV_8UC3, image.data);
      const rect = new cv.Rect(box.x, box.y, box.width, box.height);
      cv.grabCut(pixels, new cv.Mat(), rect, new cv.Mat(), new cv.Mat(), 5, cv.GC_INIT_WITH_RECT);`,
    '`histocut`': ours('histocut'),
    '`histocut/worker`': ours('histocut/worker'),
  };
  const rounds = Array.from({ length: 9 }, () => Object.values(programs).map(coldStart));
  const medians = Object.keys(programs).map((_, index) => median(rounds.map((round) => round[index])));
  printTable(
    'Import to the first mask of a 64×64 image, median of 9 new Node processes',
    Object.keys(programs).map((library, index) => ({
      library,
      ms: medians[index].toFixed(1),
      'times faster': (medians[0] / medians[index]).toFixed(1),
    })),
  );
}

/** The best of five runs for each entry, summed over the cases. `prepare` gives the work to time. */
async function compareEntries(call, cases, prepare) {
  const totals = [0, 0];
  for (const item of cases) {
    const best = [Infinity, Infinity];
    for (let round = 0; round < 5; round++) {
      for (const [index, entry] of [direct, worker].entries()) {
        best[index] = Math.min(best[index], (await timed(await prepare(entry, item))).milliseconds);
      }
    }
    best.forEach((milliseconds, index) => (totals[index] += milliseconds / cases.length));
  }
  return {
    call,
    '`histocut`, ms': totals[0].toFixed(2),
    '`histocut/worker`, ms': totals[1].toFixed(2),
    overhead: `${(100 * (totals[1] / totals[0] - 1)).toFixed(1)}%`,
  };
}

async function workerOverhead(data) {
  const cases = (await loadCutoutSet(data, 'grabcut')).filter((_, index) => index % 5 === 0);
  const image = await direct.readImage(join(data, 'photos/lantern.jpg'));
  const large = {
    image,
    box: { x: image.width / 8, y: image.height / 8, width: image.width * 0.75, height: image.height * 0.75 },
  };
  const cut = (entry, item) => () => entry.cutout(item.image, { box: item.box });
  const correct = async (entry, { image: photo, box }) => {
    const editor = await entry.createEditor(photo, { box });
    const stroke = { label: 1, radius: 5, points: [[box.x + box.width / 2, box.y + box.height / 2]] };
    return () => editor.addStroke(stroke).finally(editor.dispose.bind(editor));
  };
  printTable('The cost of the worker, best of 5', [
    await compareEntries('`cutout`, every fifth GrabCut box', cases, cut),
    await compareEntries('`addStroke`, the same images', cases, correct),
    await compareEntries(
      `\`cutout\`, ${((image.width * image.height) / 1e6).toFixed(0)} megapixels`,
      [large],
      cut,
    ),
  ]);
}

export default async function benchmark(data) {
  download();
  start();
  await workerOverhead(data);
}
