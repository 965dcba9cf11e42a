// Every function and method on a folder of patterns.js, for Node and for pages. native/calls.cpp has the same calls.

export function hintsFor({ width, height }) {
  const at = (x, y) => [x * width, y * height];
  const radius = height / 100;
  return {
    box: { x: 0.2 * width, y: 0.15 * height, width: 0.6 * width, height: 0.7 * height },
    strokes: [
      { label: 2, radius, points: [at(0.5, 0.5)] },
      { label: 1, radius, points: [at(0.05, 0.95), at(0.05, 0.05), at(0.95, 0.05), at(0.95, 0.95)] },
    ],
  };
}

/** A 4-grid whose terminals follow the red channel. */
function gridGraph({ data, width, height }) {
  const source = Float64Array.from({ length: width * height }, (_, i) => data[4 * i]);
  const edges = new Uint32Array(2 * (2 * source.length - width - height));
  for (let i = 0, next = 0; i < source.length; i++) {
    for (const other of [(i + 1) % width ? i + 1 : Infinity, i + width]) {
      if (other < source.length) [edges[next++], edges[next++]] = [i, other];
    }
  }
  return {
    source,
    sink: source.map(() => 128),
    edges,
    capacity: new Float64Array(edges.length / 2).fill(100),
  };
}

/** Denoises the red channel to eight levels. */
function denoising({ data, width, height }) {
  const unary = Float32Array.from({ length: 8 * width * height }, (_, i) =>
    Math.abs(data[4 * (i >> 3)] - 32 * (i & 7) - 16),
  );
  return { labelCount: 8, unary, grid: { width, height }, pairwise: { type: 'potts', weight: 40 } };
}

const cut =
  (hint, method) =>
  (api, { image }, threads) =>
  () =>
    api.cutout(image, { [hint]: hintsFor(image)[hint], method, threads });
const match =
  (method) =>
  (api, { image, right }, threads) =>
  () =>
    api.stereo(image, right, { method, minDisparity: 0, maxDisparity: image.width >> 4, threads });
const solve =
  (name, problemOf) =>
  (api, { image }, threads) => {
    const problem = { ...problemOf(image), threads };
    return () => api[name](problem);
  };

/** Each prepares a call, and gives the work to time. */
export const calls = {
  'cutout, box': cut('box', 'auto'),
  'cutout, strokes': cut('strokes', 'auto'),
  async 'addStroke, undo'(api, { image }, threads) {
    const editor = await api.createEditor(image, { box: hintsFor(image).box, threads });
    const [x, y] = [image.width >> 1, Math.floor(0.3 * image.height)];
    const stroke = { label: editor.mask[y * image.width + x] ? 1 : 2, radius: 4, points: [[x, y]] };
    return () => editor.addStroke(stroke).then(() => editor.undo());
  },
  onecut: cut('box', 'onecut'),
  grabcut: cut('box', 'grabcut'),
  ftr: cut('box', 'ftr'),
  segment:
    (api, { image }, threads) =>
    () =>
      api.segment(image, { strokes: hintsFor(image).strokes, threads }),
  matte:
    (api, { image, mask }, threads) =>
    () =>
      api.matte(image, { mask, threads }),
  toCocoRle:
    (api, { mask }) =>
    () =>
      api.toCocoRle(mask),
  toPolygons:
    (api, { mask }) =>
    () =>
      api.toPolygons(mask, { tolerance: 1 }),
  'stereo, auto': match('auto'),
  'stereo, slanted': match('slanted'),
  'stereo, sgm': match('sgm'),
  'stereo, expansion': match('expansion'),
  fitPlanes:
    (api, { depth }) =>
    () =>
      api.fitPlanes(depth),
  minCut: solve('minCut', gridGraph),
  minimize: solve('minimize', denoising),
};

/** @param read Gives the ArrayBuffer of one of the folder's files. */
export async function loadInput(read, [width, height]) {
  const [left, right, mask, depth] = await Promise.all(
    ['left', 'right', 'mask', 'depth'].map((name) => read(name)),
  );
  return {
    image: { data: new Uint8Array(left), width, height },
    right: { data: new Uint8Array(right), width, height },
    mask: { mask: new Uint8Array(mask), width, height },
    depth: { data: new Uint16Array(depth), width, height },
  };
}

/** The least milliseconds of as many runs as start within half a second. The first pays for fresh memory, so a second follows unless it took many seconds. */
export async function bestTime(work) {
  let best = Infinity;
  for (let runs = 0, first = performance.now(); performance.now() - first < (runs < 2 ? 5000 : 500); runs++) {
    const start = performance.now();
    await work();
    best = Math.min(best, performance.now() - start);
  }
  return best;
}
