import { type ReadonlySignal, signal } from '@preact/signals-core';

import type { Size } from '@element/geometry';
import { numberFields } from '../../depth/fields';
import { motorcycle } from '../../depth/motorcycle';
import { note, section } from '../../ui/controls';
import { bind, h } from '@element/dom';
import type { Frame } from './frame';

export interface Intrinsics {
  fx?: number;
  fy?: number;
  cx?: number;
  cy?: number;
  depthScale: number;
}

/** A model's nominal focal length at `rows` rows, scaled to the frame. Each unit differs a little. */
const nominal =
  (focal: number, rows: number, depthScale = 1000) =>
  ({ width, height }: Size): Intrinsics => ({
    fx: Math.round((10 * focal * Math.min(width, height)) / rows) / 10,
    depthScale,
  });

const [unknown, sample, custom] = ['Unknown camera', 'The sample’s camera', 'Custom'];
const presets: Record<string, (frame: Size) => Intrinsics> = {
  [unknown]: () => ({ depthScale: 1000 }),
  'Kinect v1, Xtion': nominal(525, 480),
  'Kinect v1, TUM RGB-D files': nominal(525, 480, 5000),
  'Kinect v2': nominal(365, 424),
  'Azure Kinect, narrow view': nominal(504, 576),
  'RealSense D435, aligned to colour': nominal(615, 480),
  'RealSense D435, wide depth': nominal(425, 480),
  'iPhone or iPad LiDAR': nominal(212, 192),
  [sample]: () => ({ ...motorcycle.camera, depthScale: 1000 }),
};

/** The intrinsics and their panel. The user's choice carries over to their next frame. */
export function cameraPanel(frame: ReadonlySignal<Frame | null>): {
  intrinsics: ReadonlySignal<Intrinsics>;
  element: HTMLElement;
} {
  const preset = signal(sample);
  const intrinsics = signal<Intrinsics>({ depthScale: 1000 });
  const choose = (name: string): void => {
    preset.value = name;
    if (frame.value) intrinsics.value = presets[name]?.(frame.value) ?? intrinsics.value;
  };
  let onSample = true;
  frame.subscribe((opened) => {
    if (!opened) return;
    choose(opened.credit ? sample : onSample ? unknown : preset.value);
    onSample = Boolean(opened.credit);
  });

  const options = [...Object.keys(presets), custom].map((name) => h('option', {}, name));
  const select = h('select', { ariaLabel: 'Camera', onchange: () => choose(select.value) }, ...options);
  const fields = numberFields(intrinsics, [
    { name: 'fx', label: 'fx', rule: 'positive', blank: 'typical' },
    { name: 'fy', label: 'fy', rule: 'positive', blank: 'as fx' },
    { name: 'depthScale', label: 'Units a metre', rule: 'positive' },
    { name: 'cx', label: 'cx', rule: 'any', blank: 'centre' },
    { name: 'cy', label: 'cy', rule: 'any', blank: 'centre' },
  ]);
  fields.onchange = () => (preset.value = custom);
  const element = section(
    'Camera',
    bind(select, () => ({ value: preset.value })),
    fields,
    note('Presets are nominal. Your own calibration gives truer angles.'),
  );
  return { intrinsics, element };
}
