import { batch, effect, type ReadonlySignal, type Signal, signal, untracked } from '@preact/signals-core';
import { Eraser, Plus } from 'lucide';

import type { Tool } from '../../canvas/easel';
import { isStroke } from '../../canvas/marks';
import { button, iconButton, section } from '../../ui/controls';
import { bind, h } from '../../ui/dom';
import { labelColour, type Labelling, maxLabels } from './labelling';

function row(label: number, name: Signal<string>, { drawing }: Labelling, tool: Signal<Tool>): HTMLElement {
  const choose = (): void => {
    tool.value = label;
  };
  const swatch = h('input', { type: 'radio', name: 'label', onchange: choose });
  swatch.style.color = labelColour(label);
  const field = h('input', { type: 'text', ariaLabel: `Name of label ${String(label)}`, value: name.value });
  field.onpointerdown = choose;
  field.oninput = () => (name.value = field.value);
  const others = () => drawing.marks.value.filter((mark) => !isStroke(mark) || mark.label !== label);
  const erase = iconButton('Erase its strokes', Eraser, () => drawing.replace(others()));
  return h(
    'li',
    {},
    bind(swatch, () => ({ checked: tool.value === label, ariaLabel: `Paint ${name.value}` })),
    field,
    h('kbd', { ariaHidden: 'true' }, label < 10 ? String(label) : ''),
    bind(erase, () => ({
      ariaLabel: `Erase the strokes of ${name.value}`,
      disabled: others().length === drawing.marks.value.length,
    })),
  );
}

export function addLabel({ names }: Labelling, tool: Signal<Tool>): void {
  const count = names.value.length;
  if (count === maxLabels) return;
  batch(() => {
    names.value = [...names.value, signal(`object ${String(count)}`)];
    tool.value = count + 1;
  });
}

/** The labels to paint with. Choosing one puts its brush in hand. */
export function palette(labelling: ReadonlySignal<Labelling>, tool: Signal<Tool>): HTMLElement {
  const list = h('ul', { className: 'palette' });
  const rows = new WeakMap<Signal<string>, HTMLElement>();
  effect(() => {
    const items = labelling.value.names.value.map((name, i) => {
      const item = rows.get(name) ?? untracked(() => row(i + 1, name, labelling.value, tool));
      rows.set(name, item);
      return item;
    });
    list.replaceChildren(...items);
  });
  const add = button('Add a label', Plus, () => addLabel(labelling.value, tool));
  add.title = 'Add a label (N)';
  return section(
    'Labels',
    list,
    bind(add, () => ({ disabled: labelling.value.names.value.length === maxLabels })),
  );
}
