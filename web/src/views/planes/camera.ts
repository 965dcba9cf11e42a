import { bind, h } from '@element/dom';
import type { Size } from '@element/geometry';
import { computed, type ReadonlySignal, signal } from '@preact/signals-core';

import { Calibration } from '../../depth/calibration';
import { motorcycle } from '../../depth/motorcycle';
import { note, section } from '../../ui/controls';
import type { Frame } from './frame';

type Entered = Partial<Record<'fx' | 'fy' | 'cx' | 'cy' | 'depthScale', number>>;

export interface Camera {
  intrinsics: Entered & { depthScale: number };
  /** Whether the focal length or the units are not known. */
  isGuess: boolean;
}

/** A model's nominal focal length on its whole sensor. A frame is that sensor scaled, and cut on one axis. */
const nominal =
  (focal: number, columns: number, rows: number, depthScale = 1000) =>
  ({ width, height }: Size): Entered => {
    const scale = Math.max(Math.max(width, height) / columns, Math.min(width, height) / rows);
    return { fx: Math.round(10 * focal * scale) / 10, depthScale };
  };

const [unknown, sample, custom] = ['Unknown camera', 'The sample’s camera', 'Custom'];
const sampleCamera = { ...motorcycle.camera, depthScale: 1000 };
const presets: Record<string, (frame: Size) => Entered> = {
  [unknown]: () => ({}),
  'Kinect v1, Xtion': nominal(525, 640, 480),
  'Kinect v1, TUM RGB-D files': nominal(525, 640, 480, 5000),
  'Kinect v2': nominal(365, 512, 424),
  'Azure Kinect, narrow view': nominal(504, 640, 576),
  'RealSense D435, aligned to colour': nominal(1384, 1920, 1080),
  'RealSense D435, wide depth': nominal(642, 1280, 800),
  'iPhone or iPad LiDAR': nominal(212, 256, 192),
  [sample]: () => sampleCamera,
};

/** The camera and its panel. The user's preset and numbers carry over to each frame of their own. */
export function cameraPanel(frame: ReadonlySignal<Frame | null>): {
  camera: ReadonlySignal<Camera>;
  element: HTMLElement;
} {
  const calibration = new Calibration<Entered>({});
  const shownPreset = signal(unknown);
  let chosen = unknown;
  function showOwn(): void {
    shownPreset.value = calibration.hasTyped ? custom : chosen;
    calibration.showOwn((frame.value && presets[chosen]?.(frame.value)) ?? {});
  }
  frame.subscribe((opened) => {
    if (!opened?.credit) return showOwn();
    shownPreset.value = sample;
    calibration.showSample(sampleCamera);
  });
  function choose(name: string): void {
    if (name === custom) return void (shownPreset.value = custom);
    // Going back to the sample's camera on the sample says nothing about the user's own.
    chosen = name === sample && frame.value?.credit ? unknown : name;
    calibration.forgetTyped();
    shownPreset.value = name;
    calibration.showOwn((frame.value && presets[name]?.(frame.value)) ?? {});
  }

  const camera = computed((): Camera => {
    const { fx, fy, depthScale } = calibration.values.value;
    return {
      intrinsics: { ...calibration.values.value, depthScale: depthScale ?? 1000 },
      isGuess: (fx ?? fy) === undefined || depthScale === undefined,
    };
  });
  const options = [...Object.keys(presets), custom].map((name) => h('option', {}, name));
  const select = h('select', { ariaLabel: 'Camera', onchange: () => choose(select.value) }, ...options);
  const element = section(
    'Camera',
    bind(select, () => ({ value: shownPreset.value })),
    calibration.fields(
      [
        { name: 'fx', label: 'fx', rule: 'positive', blank: 'guessed' },
        { name: 'fy', label: 'fy', rule: 'positive', blank: 'as fx' },
        { name: 'depthScale', label: 'Units a metre', rule: 'positive', blank: '1000?' },
        { name: 'cx', label: 'cx', rule: 'any', blank: 'centre' },
        { name: 'cy', label: 'cy', rule: 'any', blank: 'centre' },
      ],
      () => (shownPreset.value = custom),
    ),
    note(() =>
      camera.value.isGuess
        ? 'A guess. Choose a camera, or enter fx and the units, for true distances and angles.'
        : 'Presets are nominal. Your own calibration gives truer angles.',
    ),
  );
  return { camera, element };
}
