import fc from 'fast-check';
import { minCut, minimize } from 'histocut';
import { describe, expect, test } from 'vitest';
import { entries, expectRefusal } from './support.js';

const check = (arbitrary, holds) => fc.assert(fc.asyncProperty(arbitrary, holds), { seed: 1, numRuns: 300 });
const sum = (values) => values.reduce((total, value) => total + value, 0);
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const exactly = (length, item) => fc.array(item, { minLength: length, maxLength: length });
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const sometimes = (usual, rare) => fc.oneof({ weight: 12, arbitrary: usual }, fc.constantFrom(...rare));
const near = (a, b) => expect(Math.abs(a - b)).toBeLessThanOrEqual(1e-9 * (1 + Math.abs(b)));

/** Every array of `length` whole numbers below `base`. */
const combinations = (length, base) =>
  times(base ** length, (code) => times(length, (i) => Math.floor(code / base ** i) % base));

function cutValue({ source, sink, edges, capacity, reverseCapacity = capacity }, side) {
  const across = (i) => (side[edges[2 * i]] ? capacity : reverseCapacity)[i];
  return (
    sum(source.map((_, node) => (side[node] ? sink : source)[node])) +
    sum(capacity.map((_, i) => (side[edges[2 * i]] === side[edges[2 * i + 1]] ? 0 : across(i))))
  );
}

/** [first site, second site, weight] for each edge. */
function edgesOf({ grid, edges, weights }) {
  if (!grid) return times(edges.length / 2, (i) => [edges[2 * i], edges[2 * i + 1], weights?.[i] ?? 1]);
  const { width, height, connectivity = 4 } = grid;
  return times((connectivity / 2) * width * height, (i) => {
    const site = i % (width * height);
    const direction = Math.floor(i / (width * height));
    const x = (site % width) + [1, 0, 1, -1][direction];
    const y = Math.floor(site / width) + [0, 1, 1, 1][direction];
    return x >= 0 && x < width && y < height && [site, y * width + x, weights?.[i] ?? 1];
  }).filter(Boolean);
}

function energyOf(problem, labelling, edges = edgesOf(problem)) {
  const { labelCount, unary, pairwise, labelCosts, histogram } = problem;
  const labels = [...labelling];
  const pair = (a, b) => {
    if (!pairwise.type) return pairwise[a * labelCount + b];
    const gap = { potts: +(a !== b), linear: Math.abs(a - b), quadratic: (a - b) ** 2 }[pairwise.type];
    return (pairwise.weight ?? 1) * Math.min(gap, pairwise.truncate ?? Infinity);
  };
  const energy = {
    data: sum(labels.map((label, site) => unary[site * labelCount + label])),
    smoothness: sum(edges.map(([p, q, weight]) => weight * pair(labels[p], labels[q]) || 0)),
  };
  if (labelCosts) energy.labels = sum([...new Set(labels)].map((label) => labelCosts[label]));
  if (histogram) {
    const counts = {};
    for (const cell of labels.map((label, site) => `${label} ${histogram.bins[site]}`))
      counts[cell] = (counts[cell] ?? 0) + 1;
    energy.histogram = -histogram.weight * sum(Object.values(counts).map((n) => n * Math.log(n)));
  }
  return { ...energy, total: sum(Object.values(energy)) };
}

const cost = fc.integer({ min: 0, max: 60 }).map((n) => n / 7);

/** Problems of up to six sites and four labels. `more` gives the pairwise cost and any further terms. */
function problems(more) {
  const sizes = fc.tuple(
    fc.constantFrom(1, 2, 3),
    fc.constantFrom(1, 2),
    fc.constantFrom(1, 2, 3, 4),
    fc.constantFrom(0, 4, 8),
  );
  return sizes.chain(([width, height, labelCount, connectivity]) => {
    const sites = width * height;
    const edgeCount = (connectivity / 2 || 1) * sites;
    const unary = sometimes(
      cost.map((value) => value - 3),
      [Infinity, 1e30],
    );
    const costsOfSite = exactly(labelCount, unary).filter((costs) => Math.min(...costs) < 99);
    return fc.record({
      labelCount: fc.constant(labelCount),
      unary: exactly(sites, costsOfSite).map((rows) => rows.flat()),
      ...(connectivity
        ? { grid: fc.constant({ width, height, connectivity }) }
        : { edges: exactly(2 * edgeCount, fc.nat(sites - 1)) }),
      weights: maybe(
        exactly(
          edgeCount,
          cost.map((value) => value / 8),
        ),
      ),
      ...more(labelCount, sites),
    });
  });
}

const labellingsOf = ({ unary, labelCount }) => combinations(unary.length / labelCount, labelCount);
const tableOf = (count, cost) => times(count * count, (i) => cost(Math.floor(i / count), i % count));

describe('on random problems', () => {
  test('minCut is the brute-force minimum', () => {
    const capacity = sometimes(cost, [0, 1e-20, 2 ** 31 - 1, 1e25, Infinity]);
    const graphs = fc.tuple(fc.integer({ min: 1, max: 7 }), fc.nat(12)).chain(([nodes, edges]) =>
      fc.record({
        source: exactly(nodes, capacity),
        sink: exactly(nodes, capacity),
        edges: exactly(2 * edges, fc.nat(nodes - 1)),
        capacity: exactly(edges, capacity),
        reverseCapacity: maybe(exactly(edges, capacity)),
      }),
    );
    return check(graphs, async (graph) => {
      const best = Math.min(...combinations(graph.source.length, 2).map((side) => cutValue(graph, side)));
      if (best === Infinity) return expectRefusal(minCut(graph), 'invalid-input', /every cut is infinite/);
      const { flow, side } = await minCut(graph);
      near(flow, best);
      near(cutValue(graph, side), best);
    });
  });

  test('exact is the brute-force optimum, for formulas and for tables that are not symmetric', () => {
    const convex = (count) => ({
      pairwise: fc.oneof(
        fc.record({ type: fc.constantFrom('linear', 'quadratic'), weight: cost }),
        exactly(count, cost).map((offsets) =>
          tableOf(count, (a, b) => Math.abs(a - b - 0.3) ** 1.5 - offsets[b]),
        ),
      ),
    });
    return check(problems(convex), async (problem) => {
      const { labels, energy, stop } = await minimize(problem);
      const edges = edgesOf(problem);
      expect(stop).toBe('exact');
      near(energy.total, energyOf(problem, labels).total);
      near(
        energy.total,
        Math.min(...labellingsOf(problem).map((each) => energyOf(problem, each, edges).total)),
      );
    });
  });

  test.each(['expansion', 'swap'])('%s reports true energies, and ends where no move helps', (method) => {
    const types = method === 'swap' ? ['linear', 'quadratic'] : ['potts', 'linear'];
    const terms = (count, sites) => ({
      pairwise: fc.oneof(
        fc.record({ type: fc.constantFrom(...types), weight: cost, truncate: cost }),
        exactly(count, cost).map((at) => tableOf(count, (a, b) => at[b] + Math.max(at[a] - at[b], 0))),
      ),
      labelCosts: maybe(exactly(count, cost)),
      histogram: maybe(fc.record({ bins: exactly(sites, fc.constantFrom(0, 4e9)), weight: cost })),
      initial: maybe(exactly(sites, fc.nat(count - 1))),
    });
    return check(problems(terms), async (problem) => {
      const { labels, energy, trace, stop, iterations } = await minimize({ ...problem, method });
      const expected = energyOf(problem, labels);
      expect(Object.keys(energy).sort()).toEqual(Object.keys(expected).sort());
      for (const term in expected) near(energy[term], expected[term]);
      expect([stop, iterations, trace.at(-1)]).toEqual(['converged', trace.length, energy.total]);
      expect(trace.every((total, i) => i === 0 || total <= trace[i - 1] + 1e-9)).toBe(true);

      const isOneMoveAway = (other) => {
        const changed = other.map((_, site) => site).filter((site) => other[site] !== labels[site]);
        const involved = new Set(
          changed.flatMap((site) => (method === 'swap' ? [other[site], labels[site]] : other[site])),
        );
        // The histogram's pieces are exact for a change of one site.
        return involved.size <= (method === 'swap' ? 2 : 1) && !(problem.histogram && changed.length > 1);
      };
      const totals = labellingsOf(problem)
        .filter(isOneMoveAway)
        .map((other) => energyOf(problem, other).total);
      near(Math.min(...totals), energy.total);
    });
  });
});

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
