// A call to every function, on inputs of any width.
import { room } from './fit-scenes.js';
import { scene } from './scenes.js';

export function mixedCalls(api, width = 64) {
  const height = width * 0.75;
  const { image, box, truth, objectStroke, backgroundStroke } = scene({ width, height });
  const mask = { mask: truth, width, height };
  const { depth } = room({ width });
  const matches = new Float32Array(80).map((_, i) => (((i >> 2) + 1) ** (2 + (i % 2)) % 97) + (i & 2));
  const costs = Float32Array.from(image.data.subarray(0, 3 * width * height));
  const nodes = costs.subarray(0, width * height);
  const edges = new Uint32Array(2 * nodes.length).map((_, i) => ((i + 1) >> 1) % nodes.length);
  return {
    cutout: () => api.cutout(image, { box, method: 'onecut' }),
    editor: async () => (await api.createEditor(image, { box, method: 'onecut' })).dispose(),
    matte: () => api.matte(image, { mask }),
    rle: async () => api.fromCocoRle(await api.toCocoRle(mask)),
    polygons: () => api.toPolygons(mask),
    segment: () => api.segment(image, { strokes: [objectStroke, backgroundStroke] }),
    minCut: () => api.minCut({ source: nodes, sink: costs.subarray(-nodes.length), edges, capacity: nodes }),
    minimize: () =>
      api.minimize({ labelCount: 3, unary: costs, grid: { width, height }, pairwise: { type: 'potts' } }),
    stereo: () => api.stereo(image, image, { minDisparity: 0, maxDisparity: 8 }),
    pointCloud: () => api.toPointCloud(depth),
    planes: () => api.fitPlanes(depth),
    homographies: () => api.fitHomographies(matches),
  };
}
