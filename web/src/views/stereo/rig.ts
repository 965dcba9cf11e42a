import { type DisparityMap, type PointCloud, toDepth, toPointCloud } from 'histocut/worker';

import type { Field } from '../../depth/fields';
import { motorcycle } from '../../depth/motorcycle';
import type { Pair } from './pair';

export interface Rig {
  fx: number;
  baseline: number;
  disparityOffset: number;
  cx?: number;
  cy?: number;
}

export const sampleRig: Rig = { ...motorcycle.camera, ...motorcycle.rig };

/** A normal lens and a pair of eyes: enough for a shape, though not for distances. */
export function guessedRig({ width, height }: Pair): Rig {
  return { fx: Math.max(width, height), baseline: 0.065, disparityOffset: 0 };
}

export const rigFields: Field<Rig>[] = [
  { name: 'fx', label: 'Focal, px', rule: 'positive' },
  { name: 'baseline', label: 'Baseline, m', rule: 'positive' },
  { name: 'disparityOffset', label: 'Offset, px', rule: 'any' },
  { name: 'cx', label: 'cx', rule: 'any', blank: 'centre' },
  { name: 'cy', label: 'cy', rule: 'any', blank: 'centre' },
];

export async function cloudOf(map: DisparityMap, color: ImageData, rig: Rig): Promise<PointCloud> {
  const { fx, baseline, disparityOffset, cx, cy } = rig;
  return toPointCloud(await toDepth(map, { fx, baseline, disparityOffset }), { fx, cx, cy, color });
}
