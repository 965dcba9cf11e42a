import { h } from '@element/dom';
import type { HistocutEditorElement } from '@element/index';
import { effect, type Signal, signal } from '@preact/signals-core';

import { choices, section, slider, toggle } from '../../ui/controls';

function colorField(label: string, color: Signal<string>, onChoice?: () => void): HTMLElement {
  const input = h('input', { type: 'color', ariaLabel: label, title: label, value: color.value });
  input.oninput = () => {
    color.value = input.value;
    onChoice?.();
  };
  return input;
}

const row = (label: string, ...controls: HTMLElement[]): HTMLElement =>
  h('div', { className: 'setting' }, h('span', {}, label), ...controls);

/** The side panel's part for finishing the picture. Lengths are thousandths of the photo's longer side. */
export function finishPanel(element: HistocutEditorElement): HTMLElement {
  const crop = signal(false);
  const padding = signal(0);
  const outline = signal(0);
  const outlineColor = signal('#ffffff');
  const hasBackground = signal(false);
  const background = signal('#ffffff');
  effect(() => {
    const { width = 0, height = 0 } = element.work.value?.image ?? {};
    const pixels = ({ value }: Signal<number>): number => Math.ceil((value * Math.max(width, height)) / 1000);
    element.finish = {
      crop: crop.value,
      padding: pixels(padding),
      outline: { width: pixels(outline), color: outlineColor.value },
      background: hasBackground.value ? background.value : undefined,
    };
  });

  const backgrounds = choices('Behind the object', hasBackground, [
    { value: false, label: 'Clear' },
    { value: true, label: 'Colour' },
  ]);
  const panel = section(
    'Picture',
    toggle('Soft edges, for hair and fur', element.frame.preview.soft),
    toggle('Crop to the object', crop),
    row('Padding', slider('Padding', padding, 0, 200)),
    row('Outline', slider('Outline', outline, 0, 50), colorField('Outline colour', outlineColor)),
    row(
      'Behind',
      backgrounds,
      colorField('Background colour', background, () => (hasBackground.value = true)),
    ),
  );
  panel.oninput = () => {
    if (element.view === 'overlay') element.view = 'cutout';
  };
  return panel;
}
