import * as direct from 'histocut';
import { describe, expect, test } from 'vitest';
import { randomBytes } from './scenes.js';
import { cutValue, edgesOf, energyOf, near, times } from './solver-energies.js';
import { entries, expectRefusal } from './support.js';

const sizeOf = ({ width, height, depth = 1 }) => width * height * depth;
const planesOf = ({ depth, connectivity = depth ? 6 : 4 }) => connectivity / 2;

/** The same graph as a list of edges. */
function listOf({ grid, source, sink, capacity, reverseCapacity = capacity }) {
  const along = (values) =>
    edgesOf({ grid, weights: values.length && values }).map(([, , each]) => (values.length ? each : values));
  return {
    source: [...source],
    sink: [...sink],
    edges: edgesOf({ grid }).flatMap(([from, to]) => [from, to]),
    capacity: along(capacity),
    reverseCapacity: along(reverseCapacity),
  };
}

describe.each(entries)('%s', (_, { minCut, minimize }) => {
  const grids = [
    { width: 37, height: 29 },
    { width: 37, height: 29, connectivity: 8 },
    { width: 15, height: 14, depth: 13 },
    { width: 20, height: 17, depth: 1 },
    { width: 1, height: 1, depth: 50, connectivity: 6 },
  ];

  test.each(grids)('minCut on %o gives the cut of its edges as a list', async (grid) => {
    const random = randomBytes(grid.width);
    for (const [Kind, scale] of [
      [Uint8Array, 1],
      [Int32Array, 1000],
      [Float32Array, 1 / 7],
      [Array, 1 / 3],
    ]) {
      const draw = (length, part) => Kind.from({ length }, () => Math.floor(random() * part) * scale);
      const planes = () => draw(planesOf(grid) * sizeOf(grid), 0.2);
      const terminals = { grid, source: draw(sizeOf(grid), 1), sink: draw(sizeOf(grid), 1) };
      for (const capacities of [
        { capacity: 20 * scale },
        { capacity: planes() },
        { capacity: planes(), reverseCapacity: planes() },
        { capacity: planes(), reverseCapacity: 0 },
      ]) {
        const list = listOf({ ...terminals, ...capacities });
        const { flow, side } = await minCut({ ...terminals, ...capacities });
        const expected = await minCut(list);
        near(flow, expected.flow);
        near(flow, cutValue(list, side));
        if (scale >= 1) expect(side).toEqual(expected.side);
      }
    }
  });

  test('minimize takes a volume', async () => {
    const grid = { width: 12, height: 11, depth: 10 };
    const random = randomBytes(1);
    const truth = times(sizeOf(grid), (site) => Math.floor(site / (4 * 12 * 11)));
    const unary = times(3 * truth.length, (i) => random() + (i % 3 === truth[Math.floor(i / 3)] ? 0 : 150));
    const weights = times(3 * truth.length, () => 30 + (random() >> 3));
    for (const [type, method] of [
      ['potts', 'expansion'],
      ['potts', 'swap'],
      ['linear', 'exact'],
    ]) {
      const problem = { labelCount: 3, unary, grid, weights, pairwise: { type } };
      const { labels, energy } = await minimize({ ...problem, method });
      expect(truth.filter((label, site) => label !== labels[site]).length).toBeLessThan(20);
      expect(energy.total).toBe(energyOf(problem, labels).total);
    }
  });

  const graph = { grid: { width: 2, height: 1 }, source: [5, 0], sink: [0, 4], capacity: 3 };

  test.each([
    [{ edges: [0, 1] }, /one of grid and edges/],
    [{ grid: { width: 2 } }, /grid.height is undefined/],
    [{ grid: { width: 2, height: 1, depth: 0 } }, /grid.depth is 0/],
    [
      { grid: { width: 1, height: 1, depth: 2, connectivity: 8 } },
      /connectivity is 8; in a volume it must be 6/,
    ],
    [{ grid: { width: 2, height: 1, connectivity: 26 } }, /connectivity is 26/],
    [{ grid: { width: 2, height: 2 } }, /source has length 2; it must have 4/],
    [{ capacity: [1, 1] }, /capacity has length 2; it must have 4, a plane for each direction/],
    [{ capacity: [] }, /capacity has length 0/],
    [{ capacity: -1 }, /capacity is -1/],
    [{ capacity: undefined }, /capacity is undefined/],
    [{ reverseCapacity: [1, 1, NaN, 1] }, /reverseCapacity\[2\] is NaN/],
    [{ source: [Infinity, 0], sink: [0, Infinity], capacity: Infinity }, /every cut is infinite/],
  ])('minCut refuses a grid with %o', (changes, message) =>
    expectRefusal(minCut({ ...graph, ...changes }), 'invalid-input', message),
  );

  test('a grid past a limit is refused', async () => {
    const grid = { width: 1000, height: 1000, depth: 1000 };
    await expectRefusal(minCut({ ...graph, grid }), 'too-large', /limit is 135000000 voxels/);
    const zeros = new Uint8Array(6000 * 5000);
    await expectRefusal(
      minCut({
        grid: { width: 6000, height: 5000, connectivity: 8 },
        source: zeros,
        sink: zeros,
        capacity: 0.5,
      }),
      'too-large',
      /limit is 2000 MB, and whole capacities/,
    );
  });

  test('minCut on a grid reports progress, and can be aborted', async () => {
    const random = randomBytes(1);
    const [source, sink] = times(2, () => Uint8Array.from({ length: 200 * 200 }, random));
    const noisy = { grid: { width: 200, height: 200 }, source, sink, capacity: 80 };
    const fractions = [];
    const result = await minCut({ ...noisy, onProgress: (fraction) => fractions.push(fraction) });
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect(fractions.at(-1)).toBe(1);
    const controller = new AbortController();
    const aborted = minCut({ ...noisy, signal: controller.signal, onProgress: () => controller.abort() });
    await expect(aborted).rejects.toMatchObject({ name: 'AbortError' });
    expect(await minCut(noisy)).toEqual(result);
  });
});

test.each([
  [1, 30_000],
  [30_000, 1],
])('long flows along a grid of %i×%i give the labels of the same chain as a list', async (width, height) => {
  const sites = width * height;
  const unary = Float32Array.from(
    { length: 2 * sites },
    (_, i) => (i + Math.floor(i / (3000 + 2 * (i >> 13)))) % 2,
  );
  const energy = { labelCount: 2, unary, pairwise: { type: 'potts', weight: 900 }, method: 'expansion' };
  const edges = Uint32Array.from({ length: 2 * sites - 2 }, (_, i) => (i + 1) >> 1);
  const onGrid = await direct.minimize({ ...energy, grid: { width, height } });
  expect(onGrid.energy).toEqual((await direct.minimize({ ...energy, edges, method: 'exact' })).energy);
});
