import { limits } from '#limits';
import * as check from './check.js';
import { HistocutError } from './error.js';
import { call, callInParallel } from './runtime/call.js';
import type { Controls, Convergence } from './types.js';

/** A plain array, or a typed array of any kind but the 64-bit integers. */
export type Numbers = ArrayLike<number>;

/** An image, or with a `depth` a volume. Its nodes come row by row, then slice by slice. */
export interface Grid {
  width: number;
  height: number;
  depth?: number | undefined;
  /** The neighbours of a node: 4, the default, or 8 in an image, and 6 in a volume. */
  connectivity?: 4 | 6 | 8 | undefined;
}

interface Terminals extends Controls {
  /** For each node, the capacity from the source. `Infinity`, here and below, is never cut. */
  source: Numbers;
  /** For each node, the capacity to the sink. */
  sink: Numbers;
}

export interface MinCutOptions extends Terminals {
  /** Two node indices an edge. */
  edges: Numbers;
  /** For each edge, from its first node to its second. */
  capacity: Numbers;
  /** The other way. @default capacity */
  reverseCapacity?: Numbers | undefined;
}

export interface GridMinCutOptions extends Terminals {
  grid: Grid;
  /**
   * One number, or a grid-sized plane for each forward step: right, down, then the next slice in a volume, or
   * down-right and down-left with 8 neighbours.
   */
  capacity: number | Numbers;
  /** Back along those steps, at the same indices. @default capacity */
  reverseCapacity?: number | Numbers | undefined;
}

export interface MinCutResult {
  flow: number;
  /** For each node, 1 on the smallest source side and 0 elsewhere. */
  side: Uint8Array<ArrayBuffer>;
}

/** `weight · min(d, truncate)`, where for labels a and b, d is [a ≠ b], |a − b| or (a − b)². */
export interface LabelDistance {
  type: 'potts' | 'linear' | 'quadratic';
  /** @default 1 */
  weight?: number | undefined;
  /** @default Infinity */
  truncate?: number | undefined;
}

export type MinimizeMethod = 'auto' | 'expansion' | 'swap' | 'exact';

export interface MinimizeOptions extends Controls {
  labelCount: number;
  /** `unary[site * labelCount + label]`. `Infinity` forbids a label at a site. */
  unary: Numbers;
  /** The sites are pixels or voxels. Give this or `edges`. */
  grid?: Grid | undefined;
  /** Two site indices an edge. */
  edges?: Numbers | undefined;
  /** One an edge. On a grid, a plane for each forward step, as in `minCut`'s `capacity`. */
  weights?: Numbers | undefined;
  /** A formula, or a table indexed by `labelAtFirstSite * labelCount + labelAtSecondSite`. */
  pairwise: LabelDistance | Numbers;
  /** For each label, the cost of using it at all. */
  labelCosts?: Numbers | undefined;
  /** Adds −weight · n ln n for the n sites of each label in each bin. `bins` has an index for each site. */
  histogram?: { bins: Numbers; weight?: number | undefined } | undefined;
  /** The labels that the moves start from. */
  initial?: Numbers | undefined;
  /** `'auto'` is exact where the energy and its size allow, else expansion for a metric, else swap. */
  method?: MinimizeMethod | undefined;
  /** The most sweeps over the labels. @default 100 */
  maxIterations?: number | undefined;
}

export interface MinimizeResult extends Convergence {
  /** For each site, from 0. */
  labels: Uint16Array<ArrayBuffer>;
  /** The method that ran. */
  method: Exclude<MinimizeMethod, 'auto'>;
}

const isTyped = (value: unknown): value is Numbers =>
  /^(Int|Uint|Float)\d+\w*Array$/.test(check.kindOf(value));

/** Gives a typed array. One that is too long is refused before anything is copied. */
function numbers(maxLength: number): check.Check<Numbers> {
  return (value, name) => {
    if (!isTyped(value) && !Array.isArray(value))
      check.refuse(name, value, 'an array or a typed array of numbers');
    if (value.length > maxLength) {
      throw new HistocutError('too-large', `${name} has length ${value.length}; the limit is ${maxLength}`);
    }
    if (isTyped(value)) return value;
    const wrong = value.findIndex((item) => typeof item !== 'number');
    return wrong < 0 ? Float64Array.from(value) : check.refuse(`${name}[${wrong}]`, value[wrong], 'a number');
  };
}

/** The core takes unsigned 32-bit integers, and converting to those would hide a wrong value. */
function indices(maxLength: number): check.Check<Numbers> {
  return (value, name) => {
    const array = numbers(maxLength)(value, name);
    for (let i = check.kindOf(array).startsWith('Uint') ? array.length : 0; i < array.length; i++) {
      if (array[i] !== array[i] >>> 0)
        check.refuse(`${name}[${i}]`, array[i], 'an index: a whole number from 0');
    }
    return array;
  };
}

/** Like `check.options`, for an argument with fields that must be there. */
function problem(
  value: unknown,
  required: Record<string, check.Check<unknown>>,
  optional: Record<string, check.Check<unknown>>,
) {
  const checked = check.options(value, { ...required, ...optional });
  for (const [name, checkField] of Object.entries(required)) {
    if (checked[name] === undefined) checkField(undefined, name);
  }
  return checked;
}

const grid = check.fields({
  width: check.integer,
  height: check.integer,
  depth: check.optional(check.integer),
  connectivity: check.optional(check.integer),
});

/** The minimum cut of a graph, which is also its maximum flow. */
export async function minCut(graph: MinCutOptions | GridMinCutOptions): Promise<MinCutResult> {
  check.nothingAfter(arguments, 1);
  const { nodes, edges, gridNodes } = limits.solvers;
  const given = Object(graph) as Record<string, unknown>;
  const isGrid = given.grid !== undefined;
  if (isGrid && given.edges !== undefined)
    throw new HistocutError('invalid-input', 'exactly one of grid and edges must be given');
  const terminals = numbers(isGrid ? gridNodes : nodes);
  const capacity: check.Check<unknown> = isGrid
    ? (value, name) => (typeof value === 'number' ? value : numbers(4 * gridNodes)(value, name))
    : numbers(edges);
  const forms = { grid, edges: indices(2 * edges) };
  const form = isGrid ? 'grid' : 'edges';
  const required = { source: terminals, sink: terminals, [form]: forms[form], capacity };
  return callInParallel(
    'solvers',
    'minCut',
    problem(graph, required, { ...forms, reverseCapacity: capacity }),
  );
}

/** Gives each site a label, so that unary and pairwise costs, a histogram term and label costs sum to little. */
export async function minimize(energy: MinimizeOptions): Promise<MinimizeResult> {
  check.nothingAfter(arguments, 1);
  const { sites, edges, unary } = limits.solvers;
  const optionalNumber = check.optional(check.number);
  const formula = check.fields({ type: check.string, weight: optionalNumber, truncate: optionalNumber });
  const pairwise = (value: unknown, name: string) =>
    (isTyped(value) || Array.isArray(value) ? numbers(unary) : formula)(value, name);
  const request = problem(
    energy,
    { labelCount: check.integer, unary: numbers(unary), pairwise },
    {
      grid,
      edges: indices(2 * edges),
      weights: numbers(Math.max(edges, 4 * sites)),
      labelCosts: numbers(sites),
      histogram: check.fields({ bins: indices(sites), weight: optionalNumber }),
      initial: indices(sites),
      method: check.string,
      maxIterations: check.integer,
    },
  );
  return call('solvers', 'minimize', request);
}
