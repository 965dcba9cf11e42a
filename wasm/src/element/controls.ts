import type { Signal } from '@preact/signals-core';
import { createElement, type IconNode } from 'lucide';

import { bind, h } from './dom.js';

export function icon(shape: IconNode): SVGElement {
  return createElement(shape, { class: 'icon', 'aria-hidden': 'true' });
}

export function button(label: string, shape: IconNode | null, onclick: () => void): HTMLButtonElement {
  return h('button', { type: 'button', onclick }, ...(shape ? [icon(shape)] : []), label);
}

export function iconButton(
  label: string,
  shape: IconNode,
  onclick: () => void,
  keys = '',
): HTMLButtonElement {
  const title = keys ? `${label} (${keys})` : label;
  return h('button', { type: 'button', className: 'quiet', ariaLabel: label, title, onclick }, icon(shape));
}

export interface Choice<Value> {
  value: Value;
  label: string;
  icon?: IconNode;
  /** The shortcut, for the tooltip. */
  key?: string;
}

let groupCount = 0;

/** A row of native radio buttons, of which the one that holds `selected` is checked. */
export function choices<Value>(
  label: string,
  selected: { value: Value },
  options: Choice<Value>[],
): HTMLElement {
  const name = `choices-${String(++groupCount)}`;
  const radios = options.map((option) => {
    const input = h('input', { type: 'radio', name, onchange: () => (selected.value = option.value) });
    return h(
      'label',
      {
        title: option.key ? `${option.label} (${option.key.toUpperCase()})` : '',
        className: typeof option.value === 'string' && option.icon ? option.value : '',
      },
      bind(input, () => ({ checked: selected.value === option.value })),
      ...(option.icon ? [icon(option.icon)] : []),
      h('span', {}, option.label),
    );
  });
  return h('div', { className: 'choices', role: 'radiogroup', ariaLabel: label }, ...radios);
}

export function slider(label: string, value: Signal<number>, min: number, max: number): HTMLInputElement {
  const input = h('input', {
    type: 'range',
    ariaLabel: label,
    title: label,
    min: String(min),
    max: String(max),
  });
  input.oninput = () => (value.value = input.valueAsNumber);
  return bind(input, () => ({ valueAsNumber: value.value }));
}
