import { computed, type ReadonlySignal } from '@preact/signals-core';
import { type DisparityMap, type PointCloud, toDepth, toPointCloud } from 'histocut/worker';

import { guessOffset } from '../../../../wasm/src/files/two-views';
import { Calibration } from '../../depth/calibration';
import { motorcycle } from '../../depth/motorcycle';
import { note, section } from '../../ui/controls';
import type { Match } from './matcher';
import type { Pair } from './pair';

type Entered = Partial<Record<'fx' | 'baseline' | 'disparityOffset' | 'cx' | 'cy', number>>;

export interface Rig extends Entered {
  fx: number;
  baseline: number;
  disparityOffset: number;
  /** Why distances are not true ones. It is empty if they are. */
  doubt: string;
}

const list = new Intl.ListFormat('en');

/** What is missing is guessed: a normal lens and a pair of eyes are enough for a shape. */
function completed(entered: Entered, pair: Pair | null, preview: Match | null): Rig {
  const offset = preview && (!preview.report.swapped || pair?.wasRectified) ? guessOffset(preview) : 0;
  const missing = [
    ...(entered.fx === undefined ? ['focal length'] : []),
    ...(entered.baseline === undefined ? ['baseline'] : []),
    ...(entered.disparityOffset === undefined && offset !== 0 ? ['offset'] : []),
  ];
  let doubt = missing.length > 0 ? `A guess. Enter the ${list.format(missing)} for true distances.` : '';
  if (pair?.wasRectified) doubt = 'A guess. Rectified photos give a shape, and no true distances.';
  return {
    ...entered,
    fx: entered.fx ?? Math.max(pair?.width ?? 1, pair?.height ?? 1),
    baseline: entered.baseline ?? 0.065,
    disparityOffset: entered.disparityOffset ?? offset,
    doubt,
  };
}

/** The rig and its panel. */
export function rigPanel(
  pair: ReadonlySignal<Pair | null>,
  preview: ReadonlySignal<Match | null>,
): { rig: ReadonlySignal<Rig>; element: HTMLElement } {
  const calibration = new Calibration<Entered>({});
  pair.subscribe((opened) => {
    if (opened?.credit) calibration.showSample({ ...motorcycle.camera, ...motorcycle.rig });
    else calibration.showOwn({});
  });
  const rig = computed(() => completed(calibration.values.value, pair.value, preview.value));
  const element = section(
    'Camera, for depth and 3D',
    calibration.fields([
      { name: 'fx', label: 'Focal, px', rule: 'positive', blank: 'guessed' },
      { name: 'baseline', label: 'Baseline, m', rule: 'positive', blank: 'guessed' },
      { name: 'disparityOffset', label: 'Offset, px', rule: 'any', blank: 'guessed' },
      { name: 'cx', label: 'cx', rule: 'any', blank: 'centre' },
      { name: 'cy', label: 'cy', rule: 'any', blank: 'centre' },
    ]),
    note(() => rig.value.doubt),
  );
  return { rig, element };
}

export async function cloudOf(map: DisparityMap, color: ImageData, rig: Rig): Promise<PointCloud> {
  const { fx, baseline, disparityOffset, cx, cy } = rig;
  const depth = await toDepth(map, { fx, baseline, disparityOffset });
  return toPointCloud(depth, { fx, cx, cy, color });
}
