import { describe, expect, test } from 'vitest';
import { energyOf, near, times } from './solver-energies.js';
import { entries, expectRefusal } from './support.js';

/** Noisy stripes, large enough for the 32-bit moves. */
function stripes(labelCount = 5) {
  const grid = { width: 64, height: 48 };
  const truth = times(64 * 48, (site) => Math.floor(((site % 64) * labelCount) / 64));
  const unary = Float32Array.from(
    { length: truth.length * labelCount },
    (_, i) =>
      (i % labelCount === truth[Math.floor(i / labelCount)] ? 0 : 0.8) + Math.abs((Math.sin(i) * 1e4) % 1.5),
  );
  return { truth, problem: { labelCount, unary, grid, pairwise: { type: 'potts', weight: 0.7 } } };
}

describe.each(entries)('%s', (_, { minCut, minimize }) => {
  const graph = { source: [5, 0], sink: [0, 4], edges: [0, 1], capacity: [3] };
  const problem = { labelCount: 3, unary: [0, 1, 2, 5, 1, 0], edges: [0, 1], pairwise: { type: 'potts' } };

  test('minCut takes parallel edges, self-loops, no edges and no nodes', async () => {
    const cut = async (changes) => {
      const { flow, side } = await minCut({ ...graph, ...changes });
      return [flow, ...side];
    };
    expect(await cut({})).toEqual([3, 1, 0]);
    expect(await cut({ edges: Uint32Array.of(0, 1, 1, 1, 1, 0), capacity: Int32Array.of(1, 9, 1) })).toEqual([
      2, 1, 0,
    ]);
    expect(await cut({ edges: [], capacity: [] })).toEqual([0, 1, 0]);
    expect(await cut({ source: [], sink: [], edges: [], capacity: [] })).toEqual([0]);
    expect(await cut({ source: [3, 0] })).toEqual([3, 0, 0]);
  });

  test.each([
    [{ edges: [0, 2] }, /edges\[1\] is 2; it must be less than 2/],
    [{ edges: Int32Array.of(0, -1) }, /edges\[1\] is -1/],
    [{ edges: [0.5, 1] }, /edges\[0\] is 0.5/],
    [{ edges: [0, 1, 1] }, /edges has length 3/],
    [{ sink: [0, NaN] }, /sink\[1\] is NaN/],
    [{ capacity: [-1] }, /capacity\[0\] is -1/],
    [{ capacity: ['3'] }, /capacity\[0\] is '3'/],
    [{ sink: [0] }, /sink has length 1; it must have 2/],
    [{ reverseCapacity: [] }, /reverseCapacity has length 0; it must have 1/],
    [{ source: undefined }, /source is undefined/],
    [{ capacities: [] }, /capacities is not an option/],
  ])('minCut refuses %o', (changes, message) =>
    expectRefusal(minCut({ ...graph, ...changes }), 'invalid-input', message),
  );

  test.each([
    [
      { pairwise: { type: 'quadratic' }, method: 'expansion' },
      /labels 0, 1 and 2 break the triangle.*'swap'/,
    ],
    [{ pairwise: [0, 9, 1, 9, 0, 1, 1, 1, 0], method: 'expansion' }, /labels 0, 2 and 1 break the triangle/],
    [{ pairwise: [1, 0, 0, 0, 1, 0, 0, 0, 1] }, /labels 0 and 1 cheaper apart/],
    [{ method: 'exact' }, /needs a convex pairwise cost/],
    [{ method: 'exact', labelCosts: [1, 1, 1] }, /no histogram or labelCosts/],
    [{ method: 'best' }, /method is 'best'/],
    [{ pairwise: { type: 'huber' } }, /type is 'huber'/],
    [{ pairwise: { type: 'potts', weight: -1 } }, /pairwise.weight is -1/],
    [{ pairwise: [0, 1] }, /pairwise has length 2; it must have 9/],
    [{ unary: [0, 1, 2, 3] }, /unary has length 4/],
    [{ unary: [0, 1, 2, NaN, 0, 0] }, /unary\[3\] is NaN/],
    [{ unary: [0, 1, 2, Infinity, Infinity, Infinity] }, /infinite cost at site 1/],
    [{ unary: [0, Infinity, Infinity, Infinity, 0, 0], weights: [Infinity] }, /infinite pairwise cost/],
    [{ labelCount: 0 }, /labelCount is 0/],
    [{ edges: [0, 2] }, /edges\[1\] is 2/],
    [{ edges: undefined }, /one of grid and edges/],
    [{ edges: undefined, grid: { width: 2, height: 1, connectivity: 6 } }, /connectivity is 6/],
    [{ weights: [-2] }, /weights\[0\] is -2/],
    [{ initial: [0, 3] }, /initial\[1\] is 3/],
    [{ histogram: { bins: [0] } }, /histogram.bins has length 1/],
  ])('minimize refuses %o', (changes, message) =>
    expectRefusal(minimize({ ...problem, ...changes }), 'invalid-input', message),
  );

  test('a problem past a limit is refused', async () => {
    await expectRefusal(
      minCut({ ...graph, source: new Uint8Array(20e6 + 1) }),
      'too-large',
      /limit is 20000000/,
    );
    await expectRefusal(minimize({ ...problem, labelCount: 65537 }), 'too-large', /limit is 65536/);
    const large = {
      labelCount: 100,
      unary: new Uint8Array(160_000),
      grid: { width: 40, height: 40 },
      pairwise: { type: 'quadratic' },
    };
    await expectRefusal(minimize({ ...large, method: 'exact' }), 'too-large', /limit of 16000000 edges/);
    expect((await minimize(large)).method).toBe('swap');
  });

  test.each(['auto', 'expansion', 'swap', 'exact'])(
    '%s takes one label, no edges and no sites',
    async (method) => {
      const solve = async (changes) => {
        const { labels, energy } = await minimize({ ...problem, method, ...changes });
        return [energy.total, ...labels];
      };
      expect(await solve({ labelCount: 1, unary: [2, 3], labelCosts: [4] })).toEqual([9, 0, 0]);
      expect(await solve({ edges: [] })).toEqual([0, 0, 2]);
      expect(await solve({ edges: [], unary: [] })).toEqual([0]);
      expect((await solve({ pairwise: { type: 'linear', weight: 0.1 }, weights: [Infinity] }))[0]).toBe(2);
    },
  );

  test('infinite and huge pairwise costs leave the small ones their say', async () => {
    const { problem } = stripes();
    const tied = (weight) => Float64Array.from({ length: 2 * 64 * 48 }, (_, i) => (i < 63 ? weight : 1));
    const { labels, energy } = await minimize({ ...problem, weights: tied(1000) });
    expect(new Set(labels.subarray(0, 64)).size).toBe(1);
    for (const weight of [1e7, Infinity]) {
      expect((await minimize({ ...problem, weights: tied(weight) })).energy.total).toBeCloseTo(
        energy.total,
        0,
      );
    }
    const table = [0, 1, Infinity, 1, 0, 1, Infinity, 1, 0];
    const result = await minimize({
      labelCount: 3,
      unary: [0, 5, 9, 9, 4, 0],
      edges: [0, 1],
      pairwise: table,
    });
    expect([result.energy.total, ...result.labels]).toEqual([5, 0, 1]);
  });

  test.each([
    ['expansion', { type: 'potts', weight: 0.7 }],
    ['swap', { type: 'quadratic', weight: 0.6, truncate: 3 }],
    ['exact', { type: 'linear', weight: 0.7 }],
  ])('auto picks %s, reports progress, and can be aborted', async (method, pairwise) => {
    const { truth, problem } = stripes();
    const fractions = [];
    const result = await minimize({
      ...problem,
      pairwise,
      onProgress: (fraction) => fractions.push(fraction),
    });
    expect(result.method).toBe(method);
    expect(truth.filter((label, site) => label !== result.labels[site]).length).toBeLessThan(60);
    near(result.energy.total, energyOf({ ...problem, pairwise }, result.labels).total);
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect(fractions.at(-1)).toBe(1);

    const controller = new AbortController();
    const aborted = minimize({
      ...problem,
      pairwise,
      signal: controller.signal,
      onProgress: () => controller.abort(),
    });
    await expect(aborted).rejects.toMatchObject({ name: 'AbortError' });
    expect(await minimize({ ...problem, pairwise })).toEqual(result);
  });

  test('maxIterations stops the sweeps, and 0 scores the initial labels', async () => {
    const { truth, problem } = stripes();
    expect(await minimize({ ...problem, maxIterations: 1 })).toMatchObject({
      iterations: 1,
      stop: 'max-iterations',
    });
    const { energy } = await minimize({ ...problem, initial: truth, maxIterations: 0 });
    near(energy.total, energyOf(problem, truth).total);
  });
});
