import { computed } from '@preact/signals-core';
import { CircleMinus, CirclePlus, SquareDashed } from 'lucide';

import { currentPhoto } from '../photo/library';
import { Easel } from './easel';
import { backgroundLabel, Drawing, objectLabel } from './marks';
import { type Controls, easelControls } from './toolbar';

export const needsBackground = 'Draw a box around the object, or a Background stroke outside it.';

/** The box, which also takes taps, and two brushes, on the current photo's cut-out marks. */
export function cutoutTools(): Controls & { easel: Easel } {
  const drawing = computed(() => currentPhoto.value?.entry.drawing ?? new Drawing());
  const colourOf = (label: number): string => (label === objectLabel ? '#2f81ff' : '#f43f5e');
  const easel = new Easel(currentPhoto, drawing, colourOf, 'box');
  drawing.subscribe(() => (easel.tool.value = 'box'));
  const controls = easelControls(easel, [
    { value: 'box', label: 'Box', icon: SquareDashed, key: 'r' },
    { value: objectLabel, label: 'Object', icon: CirclePlus, key: 'o', className: 'object' },
    { value: backgroundLabel, label: 'Background', icon: CircleMinus, key: 'b', className: 'background' },
  ]);
  return { easel, ...controls };
}
