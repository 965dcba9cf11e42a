// Simulated clicks to an IoU of 0.90, beside opencv.js: each has radius 5 and is at the deepest wrong point,
// and there are at most 20. They start from the box, or from nothing.
import { createEditor } from './lib/one-thread.js';
import { loadCutoutSet } from './lib/data.js';
import { OpenCvGrabCut } from './lib/opencv-grabcut.js';
import { loadOpenCv } from './lib/opencv.js';
import { mean, printTable, timed } from './lib/report.js';
import { compare } from './lib/scores.js';

const radius = 5;

/** The deepest point that should have `label` and does not. A rim makes the image's border count as an edge. */
function deepestMistake(cv, mask, { image: { width, height }, truth }, label) {
  const [wrong, depths] = [cv.Mat.zeros(height + 2, width + 2, cv.CV_8UC1), new cv.Mat()];
  const [wanted, rimmed] = [label === 2 ? 255 : 0, wrong.data];
  for (let i = 0; i < truth.length; i++) {
    if (truth[i] === wanted && mask[i] !== wanted) rimmed[i + width + 3 + 2 * Math.floor(i / width)] = 1;
  }
  cv.distanceTransform(wrong, depths, cv.DIST_L2, cv.DIST_MASK_5);
  const { maxVal: depth, maxLoc } = cv.minMaxLoc(depths);
  for (const mat of [wrong, depths]) mat.delete();
  return { depth, label, x: maxLoc.x - 1, y: maxLoc.y - 1 };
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
      ['opencv.js, from the box', theirs],
      ['histocut, from the box', ours],
      ['histocut, from nothing', (_, { image }) => ours(_, { image })],
    ]) {
      const times = [];
      for (const item of cases) {
        const session = await open(cv, item);
        for (let clicks = 0; clicks < 20 && compare(session.mask(), item.truth).iou < 0.9; clicks++) {
          const [extra, missing] = [1, 2].map((label) => deepestMistake(cv, session.mask(), item, label));
          times.push((await session.click(extra.depth > missing.depth ? extra : missing)).milliseconds);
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
