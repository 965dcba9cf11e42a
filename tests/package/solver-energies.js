// The solvers' objectives, summed without the package.
import { expect } from 'vitest';

const sum = (values) => values.reduce((total, value) => total + value, 0);
export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
export const near = (a, b) => expect(Math.abs(a - b)).toBeLessThanOrEqual(1e-9 * (1 + Math.abs(b)));

export function cutValue({ source, sink, edges, capacity, reverseCapacity = capacity }, side) {
  const across = (i) => (side[edges[2 * i]] ? capacity : reverseCapacity)[i];
  return (
    sum(source.map((_, node) => (side[node] ? sink : source)[node])) +
    sum(capacity.map((_, i) => (side[edges[2 * i]] === side[edges[2 * i + 1]] ? 0 : across(i))))
  );
}

/** [first site, second site, weight] for each edge. */
export function edgesOf({ grid, edges, weights }) {
  if (!grid) return times(edges.length / 2, (i) => [edges[2 * i], edges[2 * i + 1], weights?.[i] ?? 1]);
  const { width, height, depth = 1, connectivity = depth > 1 ? 6 : 4 } = grid;
  const sites = width * height * depth;
  const steps = [[1, 0, 0], [0, 1, 0], connectivity === 6 ? [0, 0, 1] : [1, 1, 0], [-1, 1, 0]];
  return times((connectivity / 2) * sites, (i) => {
    const site = i % sites;
    const [dx, dy, dz] = steps[Math.floor(i / sites)];
    const x = (site % width) + dx;
    const y = (Math.floor(site / width) % height) + dy;
    const z = Math.floor(site / (width * height)) + dz;
    return (
      x >= 0 &&
      x < width &&
      y < height &&
      z < depth && [site, (z * height + y) * width + x, weights?.[i] ?? 1]
    );
  }).filter(Boolean);
}

export function energyOf(problem, labelling, edges = edgesOf(problem)) {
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
