// Simulated corrections from the box to an IoU of 0.90, beside opencv.js: each is a click of radius 5 at the
// deepest point of the largest wrong region, and there are at most 20.
import { createEditor } from './lib/one-thread.js';
import { loadCutoutSet } from './lib/data.js';
import { OpenCvGrabCut } from './lib/opencv-grabcut.js';
import { loadOpenCv } from './lib/opencv.js';
import { mean, printTable, timed } from './lib/report.js';
import { compare } from './lib/scores.js';

const radius = 5;

/** The largest region that should have `label` and does not. A rim makes the image's border count as its edge. */
function largestMistake(cv, mask, { image: { width, height }, truth }, label) {
  const mats = [
    cv.Mat.zeros(height + 2, width + 2, cv.CV_8UC1),
    ...Array.from({ length: 4 }, () => new cv.Mat()),
  ];
  const [wrong, pieces, stats, centres, depths] = mats;
  const [wanted, rimmed] = [label === 2 ? 255 : 0, wrong.data];
  for (let i = 0; i < truth.length; i++) {
    if (truth[i] === wanted && mask[i] !== wanted) rimmed[i + width + 3 + 2 * Math.floor(i / width)] = 1;
  }
  const count = cv.connectedComponentsWithStats(wrong, pieces, stats, centres);
  let best = { area: 0 };
  for (let piece = 1; piece < count; piece++) {
    const area = stats.intAt(piece, cv.CC_STAT_AREA);
    if (area > best.area) best = { area, piece };
  }
  cv.distanceTransform(wrong, depths, cv.DIST_L2, cv.DIST_MASK_5);
  const [pieceOf, depth] = [pieces.data32S, depths.data32F];
  let at = 0;
  for (let i = 0; i < depth.length; i++) if (pieceOf[i] === best.piece && depth[i] > depth[at]) at = i;
  for (const mat of mats) mat.delete();
  return { area: best.area, label, x: (at % (width + 2)) - 1, y: Math.floor(at / (width + 2)) - 1 };
}

async function ours(_, { image, box }) {
  const editor = await createEditor(image, { box });
  return {
    mask: () => editor.mask,
    click: ({ label, x, y }) =>
      timed(() => editor.addStroke({ label, radius, points: [[x + 0.5, y + 0.5]] })),
    close: () => editor.dispose(),
  };
}

function theirs(cv, { image, box }) {
  const peer = new OpenCvGrabCut(cv, image, { box });
  const { width, height } = image;
  return {
    mask: () => peer.mask,
    click: ({ label, x, y }) => {
      const within = (i) => Math.hypot((i % width) - x, Math.floor(i / width) - y) <= radius;
      peer.mark(Uint8Array.from({ length: width * height }, (_, i) => (within(i) ? label : 0)));
      return timed(() => peer.iterate());
    },
    close: () => peer.delete(),
  };
}

export default async function benchmark(data) {
  const cv = await loadOpenCv();
  const rows = [];
  for (const set of ['grabcut', 'berkeley']) {
    const cases = await loadCutoutSet(data, set);
    for (const [editor, open] of [
      ['opencv.js', theirs],
      ['histocut', ours],
    ]) {
      const times = [];
      for (const item of cases) {
        const session = await open(cv, item);
        for (let clicks = 0; clicks < 20 && compare(session.mask(), item.truth).iou < 0.9; clicks++) {
          const [extra, missing] = [1, 2].map((label) => largestMistake(cv, session.mask(), item, label));
          times.push((await session.click(extra.area > missing.area ? extra : missing)).milliseconds);
        }
        session.close();
      }
      rows.push({
        set,
        editor,
        clicks: (times.length / cases.length).toFixed(2),
        'ms a click': mean(times).toFixed(1),
      });
    }
  }
  printTable('Corrections to IoU 0.90', rows);
}
