import { limits } from '#limits';
import * as check from './check.js';
import { HistocutError } from './error.js';
import { call } from './runtime/call.js';
import type { Controls, Convergence } from './types.js';

/** A plain array, or a typed array of any kind but the 64-bit integers. */
export type Numbers = ArrayLike<number>;

export interface MinCutOptions extends Controls {
  /** For each node, the capacity from the source. `Infinity`, here and below, is never cut. */
  source: Numbers;
  /** For each node, the capacity to the sink. */
  sink: Numbers;
  /** Two node indices an edge. */
  edges: Numbers;
  /** For each edge, from its first node to its second. */
  capacity: Numbers;
  /** The other way. @default capacity */
  reverseCapacity?: Numbers | undefined;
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
  /** The sites are pixels, row by row. Give this or `edges`. */
  grid?: { width: number; height: number; connectivity?: 4 | 8 | undefined } | undefined;
  /** Two site indices an edge. */
  edges?: Numbers | undefined;
  /** One an edge. On a grid, an image-sized plane for each of right, down, down-right and down-left. */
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

/** The minimum cut of a graph, which is also its maximum flow. */
export async function minCut(graph: MinCutOptions): Promise<MinCutResult> {
  const { nodes, edges } = limits.solvers;
  const required = {
    source: numbers(nodes),
    sink: numbers(nodes),
    edges: indices(2 * edges),
    capacity: numbers(edges),
  };
  return call('solvers', 'minCut', problem(graph, required, { reverseCapacity: numbers(edges) }));
}

/** Gives each site a label, so that unary and pairwise costs, a histogram term and label costs sum to little. */
export async function minimize(energy: MinimizeOptions): Promise<MinimizeResult> {
  const { sites, edges, unary } = limits.solvers;
  const optionalNumber = check.optional(check.number);
  const formula = check.fields({ type: check.string, weight: optionalNumber, truncate: optionalNumber });
  const pairwise = (value: unknown, name: string) =>
    (isTyped(value) || Array.isArray(value) ? numbers(unary) : formula)(value, name);
  const request = problem(
    energy,
    { labelCount: check.integer, unary: numbers(unary), pairwise },
    {
      grid: check.fields({
        width: check.integer,
        height: check.integer,
        connectivity: check.optional(check.integer),
      }),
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
