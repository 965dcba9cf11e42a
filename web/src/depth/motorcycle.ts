import depth from './samples/motorcycle-depth.png';
import left from './samples/motorcycle-left.webp';
import right from './samples/motorcycle-right.webp';

const fetcher = (url: string) => async (): Promise<Blob> => (await fetch(url)).blob();

/** A Middlebury scene at a quarter of its size. Its depth, in millimetres, is from the true disparity. */
export const motorcycle = {
  name: 'Motorcycle',
  credit: 'Middlebury 2014, Scharstein et al.',
  left: fetcher(left),
  right: fetcher(right),
  depth: fetcher(depth),
  camera: { fx: 994.978, cx: 311.193, cy: 254.877 },
  rig: { baseline: 0.193001, disparityOffset: 31.086 },
};
