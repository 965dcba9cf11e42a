// Families of graphs for minCut, of a million nodes or more where BK can solve that in seconds. Each gives a `grid` graph or a list of edges.

/** Seeded numbers from 0 to 1. */
function randomNumbers(seed) {
  return () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let bits = Math.imul(seed ^ (seed >>> 15), seed | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
}

const stepsOf = ({ depth = 1, connectivity }) => [
  [1, 0, 0],
  [0, 1, 0],
  ...(depth > 1 ? [[0, 0, 1]] : []),
  ...(connectivity === 8
    ? [
        [1, 1, 0],
        [-1, 1, 0],
      ]
    : []),
];

/** Calls visit(node, x, y, z). */
function forEachNode({ width, height, depth = 1 }, visit) {
  for (let z = 0, node = 0; z < depth; z++) {
    for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) visit(node++, x, y, z);
  }
}

/** Calls visit(index in the planes, node, neighbour) for each edge, node by node. */
function forEachEdge(grid, visit) {
  const { width, height, depth = 1 } = grid;
  const steps = stepsOf(grid);
  forEachNode(grid, (node, x, y, z) => {
    for (let direction = 0; direction < steps.length; direction++) {
      const step = steps[direction];
      if (x + step[0] < 0 || x + step[0] >= width || y + step[1] >= height || z + step[2] >= depth) continue;
      visit(
        direction * width * height * depth + node,
        node,
        node + (step[2] * height + step[1]) * width + step[0],
      );
    }
  });
}

function emptyGrid(grid) {
  const nodes = grid.width * grid.height * (grid.depth ?? 1);
  const [source, sink, capacity] = [1, 1, stepsOf(grid).length].map(
    (planes) => new Float32Array(planes * nodes),
  );
  return { grid, source, sink, capacity };
}

/**
 * A blob of brightness 1 on a ground of 0, in Gaussian noise, with contrast weights. With `seeds`, only the
 * centre and the rim have terminal links; otherwise every node has its data term. A `directed` edge holds
 * more from bright to dark. Capacities are whole numbers unless there are `fractions`.
 */
export function blob(grid, { smoothness = 100, noise = 0.5, seeds, directed, fractions, seed = 1 }) {
  const { width, height, depth = 1 } = grid;
  const graph = emptyGrid(grid);
  const random = randomNumbers(seed);
  const round = fractions ? (value) => value : Math.round;
  const values = new Float32Array(graph.source.length);
  forEachNode(grid, (node, x, y, z) => {
    const [u, v, w] = [(x + 0.5) / width - 0.5, (y + 0.5) / height - 0.5, (z + 0.5) / depth - 0.5];
    const radius = Math.sqrt(u * u + v * v + w * w);
    const isInside = radius < 0.3 + 0.04 * Math.sin(17 * u + 11 * w + seed) * Math.cos(13 * v);
    values[node] = isInside + noise * 2 * (random() + random() + random() - 1.5);
    const isRim = x % (width - 1) === 0 || y % (height - 1) === 0 || (depth > 1 && z % (depth - 1) === 0);
    graph.source[node] = seeds ? (radius < 0.1 ? Infinity : 0) : round(Math.max(100 * values[node] - 50, 0));
    graph.sink[node] = seeds ? (isRim ? Infinity : 0) : round(Math.max(50 - 100 * values[node], 0));
  });
  if (directed) graph.reverseCapacity = graph.capacity.slice();
  const weight = (difference) => round(1 + smoothness * Math.exp(-(difference ** 2) / (4 * noise ** 2)));
  forEachEdge(grid, (index, node, neighbour) => {
    const difference = values[node] - values[neighbour];
    graph.capacity[index] = weight(directed ? Math.max(difference, 0) : difference);
    if (directed) graph.reverseCapacity[index] = weight(Math.min(difference, 0));
  });
  return graph;
}

/** A corridor that winds from the source in the centre to the sink at the rim. */
function spiral(size, pitch) {
  const graph = emptyGrid({ width: size, height: size });
  const random = randomNumbers(2);
  const isWall = new Uint8Array(size * size);
  forEachNode(graph.grid, (node, x, y) => {
    const [u, v] = [x - size / 2, y - size / 2];
    const radius = Math.hypot(u, v);
    isWall[node] = (radius / pitch + Math.atan2(v, u) / (2 * Math.PI) + 1) % 1 < 0.25;
    if (radius < pitch) graph.source[node] = Infinity;
    if (radius > 0.49 * size) graph.sink[node] = Infinity;
  });
  forEachEdge(graph.grid, (index, node, neighbour) => {
    graph.capacity[index] = isWall[node] || isWall[neighbour] ? 0 : 50 + Math.floor(50 * random());
  });
  return graph;
}

/** A list of edges, from add(from, to, capacity, reverseCapacity). */
function list(nodes, mostEdges, fill) {
  const [source, sink, capacity, reverse] = [nodes, nodes, mostEdges, mostEdges].map(
    (n) => new Float32Array(n),
  );
  const edges = new Uint32Array(2 * mostEdges);
  let count = 0;
  fill({ source, sink }, (from, to, forward, backward) => {
    edges[2 * count] = from;
    edges[2 * count + 1] = to;
    capacity[count] = forward;
    reverse[count++] = backward;
  });
  const graph = { source, sink, edges: edges.slice(0, 2 * count), capacity: capacity.slice(0, count) };
  const isDirected = capacity.some((forward, i) => forward !== reverse[i]);
  return isDirected ? { ...graph, reverseCapacity: reverse.slice(0, count) } : graph;
}

/** A grid as a list. With `winding`, every other row is numbered backwards, which hides the grid from minCut. */
export function listOf({ grid, source, sink, capacity, reverseCapacity = capacity }, winding) {
  const { width } = grid;
  const number = (node) =>
    winding && Math.floor(node / width) % 2 ? node + width - 1 - 2 * (node % width) : node;
  return list(source.length, capacity.length, (terminals, add) => {
    source.forEach((value, node) => (terminals.source[number(node)] = value));
    sink.forEach((value, node) => (terminals.sink[number(node)] = value));
    forEachEdge(grid, (i, from, to) => add(number(from), number(to), capacity[i], reverseCapacity[i]));
  });
}

/** A chain whose first node feeds a small sink at each of the others. */
export const chain = (nodes) =>
  list(nodes, nodes, ({ source, sink }, add) => {
    source[0] = 2 * nodes;
    sink.fill(1, 1);
    for (let node = 1; node < nodes; node++) add(node - 1, node, 2 * nodes, 2 * nodes);
  });

/** Each node has `degree` edges to the nodes that `pick` draws, and the terminal link that `excess` gives. */
function drawn(nodes, degree, { pick, excess, capacity }) {
  const random = randomNumbers(3);
  const below = (count) => Math.floor(count * random());
  return list(nodes, degree * nodes, ({ source, sink }, add) => {
    for (let node = 0; node < nodes; node++) {
      const link = excess(node, below);
      (link > 0 ? source : sink)[node] = Math.abs(link);
      for (let i = 0; i < degree; i++) {
        const other = pick(node, below);
        if (other < nodes && other !== node) add(node, other, ...capacity(below));
      }
    }
  });
}

const square = { width: 1024, height: 1024 };
const cube = (side) => ({ width: side, height: side, depth: side });
const million = 2 ** 20;

export const families = {
  '1024², data, weak': () => blob(square, { smoothness: 30 }),
  '1024², data, strong': () => blob(square, { smoothness: 300 }),
  '1024², seeds': () => blob(square, { seeds: true, noise: 0.2 }),
  '128³, data, weak': () => blob(cube(128), { smoothness: 20 }),
  '128³, data, strong': () => blob(cube(128), { smoothness: 200 }),
  '102³, seeds': () => blob(cube(102), { seeds: true, noise: 0.2 }),
  '1024², seeds, fractions': () => blob(square, { seeds: true, noise: 0.3, fractions: true, seed: 2 }),
  '102³, data, fractions': () => blob(cube(102), { smoothness: 60, fractions: true, seed: 3 }),
  '1024², 8 neighbours, seeds, directed': () =>
    blob(
      { ...square, connectivity: 8 },
      { seeds: true, noise: 0.1, smoothness: 1e5, directed: true, seed: 4 },
    ),
  '512², spiral': () => spiral(512, 24),
  'bipartite matching': () =>
    drawn(million, 3, {
      pick: (node, below) => (node < million / 2 ? million / 2 + below(million / 2) : million),
      excess: (node) => (node < million / 2 ? 1 : -1),
      capacity: () => [1, 0],
    }),
  'random sparse': () =>
    drawn(million, 2, {
      pick: (node, below) => below(million),
      excess: (node, below) => (below(10) === 0 ? below(401) - 200 : 0),
      capacity: (below) => [1 + below(100), 1 + below(100)],
    }),
  '64 layers of 1024': () =>
    drawn(64 * 1024, 3, {
      pick: (node, below) => (((node >> 10) + 1) << 10) + below(1024),
      excess: (node) => (node >> 10 === 0 ? 1000 : node >> 10 === 63 ? -1000 : 0),
      capacity: (below) => [1 + below(100), 0],
    }),
};

/** A list of edges as bench/native/graph_file.cpp reads it: three sizes, then its arrays. */
export function bytesOf({ source, sink, capacity, reverseCapacity, edges }) {
  const sizes = Uint32Array.of(source.length, capacity.length, reverseCapacity ? 1 : 0);
  const arrays = [sizes, source, sink, capacity, reverseCapacity, edges].filter(Boolean);
  return Buffer.concat(arrays.map(({ buffer }) => new Uint8Array(buffer)));
}
