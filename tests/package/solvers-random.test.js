import fc from 'fast-check';
import { minCut, minimize } from 'histocut';
import { describe, expect, test } from 'vitest';
import { cutValue, edgesOf, energyOf, near, times } from './solver-energies.js';
import { expectRefusal } from './support.js';

const check = (arbitrary, holds) => fc.assert(fc.asyncProperty(arbitrary, holds), { seed: 1, numRuns: 300 });
const exactly = (length, item) => fc.array(item, { minLength: length, maxLength: length });
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const sometimes = (usual, rare) => fc.oneof({ weight: 12, arbitrary: usual }, fc.constantFrom(...rare));

/** Every array of `length` whole numbers below `base`. */
const combinations = (length, base) =>
  times(base ** length, (code) => times(length, (i) => Math.floor(code / base ** i) % base));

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
