// The functions that native.test.js, matte.test.js and two-views.test.js do not compare. native_calls.cpp makes the same calls.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import * as api from 'histocut';
import { expect, test } from 'vitest';
import { room } from './fit-scenes.js';
import { click, scene } from './scenes.js';
import { differences, root } from './support.js';

const { depth } = room({ width: 160 });
const { width, height } = depth;
const { image: left, truth } = scene({ width, height, noise: 90 });
const right = { ...left, data: left.data.slice().copyWithin(0, 5 * 4) };
const mask = { mask: truth.map((inside, i) => (left.data[4 * i] > 150 ? inside : 0)), width, height };
const box = { x: 10, y: 10, width: 90, height: 70 };
const numbers = (first, count) =>
  Float64Array.from(left.data.subarray(first, first + count), (value) => value / 7);
const doubles = (values) => Float64Array.from(values);

const calls = {
  evaluateEnergy: async () => [doubles([(await api.evaluateEnergy(left, mask, { box })).total])],
  async segment() {
    const { labels, trace } = await api.segment(left, {
      boxes: [
        { label: 1, x: 30, y: 22, width: 100, height: 76 },
        { ...box, label: 2, x: 60, y: 30 },
      ],
    });
    return [labels, doubles(trace)];
  },
  async createLabelEditor() {
    const editor = await api.createLabelEditor(left);
    await editor.addBox({ label: 1, ...box });
    await editor.addStroke(click(2, 120, 60, 3));
    await editor.addStroke(click(0, 55, 45, 3));
    return [Buffer.from((await editor.save()).steps.join(''))];
  },
  toCocoRle: async () => [Buffer.from((await api.toCocoRle(mask)).counts)],
  async polygons() {
    const polygons = await api.toCocoPolygons(mask, { tolerance: 1.5 });
    return [doubles(polygons.flat()), (await api.fromPolygons(polygons, mask)).mask];
  },
  async minCut() {
    const terminals = { source: numbers(0, 1000), sink: numbers(1001, 1000) };
    const edges = new Uint32Array(8000).map((_, i) => (i * i) % 997);
    const list = await api.minCut({ ...terminals, edges, capacity: numbers(2000, 4000) });
    const grid = await api.minCut({
      ...terminals,
      grid: { width: 40, height: 25 },
      capacity: numbers(2000, 2000),
    });
    return [list.side, grid.side, doubles([list.flow, grid.flow])];
  },
  minimize: () =>
    forEach(['expansion', 'swap', 'exact'], async (method) => {
      const energy = {
        labelCount: 5,
        unary: numbers(0, 5000),
        grid: { width: 40, height: 25 },
        pairwise: { type: 'linear', weight: 1.1 },
      };
      const { labels, trace } = await api.minimize({ ...energy, method });
      return [labels, doubles(trace)];
    }),
  stereo: () =>
    forEach(['auto', 'sgm', 'expansion', 'slanted'], async (method) => {
      const result = await api.stereo(left, right, { method, minDisparity: 0, maxDisparity: 12 });
      return [result.disparity, (await api.toDepth(result, { fx: 100, baseline: 0.3 })).data];
    }),
  async fitPlanes() {
    const { labels, trace } = await api.fitPlanes(depth, { color: left });
    return [labels, doubles(trace), (await api.toPointCloud(depth)).positions];
  },
  async fitHomographies() {
    const matches = numbers(0, 400);
    matches.forEach(
      (value, i) =>
        (matches[i] = i % 4 < 2 ? (i * i) % 113 : matches[i - 2] + (i < 200 ? 5 : -9) + value / 64),
    );
    const { labels, trace } = await api.fitHomographies(matches);
    return [labels, doubles(trace)];
  },
};

const forEach = async (methods, solve) => (await Promise.all(methods.map(solve))).flat();
const bytesOf = (arrays) =>
  Buffer.concat(arrays.map((array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength)));

test.each(Object.keys(calls))('%s gives the native bytes', async (name) => {
  const native = execFileSync(join(root, 'build/native/tests/native/native_calls'), [name, width, height], {
    input: bytesOf([left.data, right.data, depth.data, mask.mask]),
    maxBuffer: Infinity,
  });
  expect(new Set(native).size).toBeGreaterThan(2);
  expect(differences(bytesOf(await calls[name]()), native)).toBe(0);
});
