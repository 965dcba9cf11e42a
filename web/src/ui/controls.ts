import type { Signal } from '@preact/signals-core';
import { createElement, type IconNode } from 'lucide';

import { bind, type Child, h } from './dom';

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
  className?: string;
}

let groupCount = 0;

/** A row of native radio buttons, of which the one that holds `selected` is checked. */
export function choices<Value>(
  label: string,
  selected: Signal<Value>,
  options: Choice<Value>[],
): HTMLElement {
  const name = `choices-${String(++groupCount)}`;
  const radios = options.map((option) => {
    const input = h('input', { type: 'radio', name, onchange: () => (selected.value = option.value) });
    return h(
      'label',
      {
        title: option.key ? `${option.label} (${option.key.toUpperCase()})` : '',
        className: option.className ?? '',
      },
      bind(input, () => ({ checked: selected.value === option.value })),
      ...(option.icon ? [icon(option.icon)] : []),
      h('span', {}, option.label),
    );
  });
  return h('div', { className: 'choices', role: 'radiogroup', ariaLabel: label }, ...radios);
}

export function toggle(label: string, on: Signal<boolean>): HTMLElement {
  const input = h('input', { type: 'checkbox', role: 'switch' });
  input.onchange = () => (on.value = input.checked);
  bind(input, () => ({ checked: on.value }));
  return h('label', { className: 'toggle' }, input, label);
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

/** A titled part of a side panel. */
export function section(title: string, ...children: Child[]): HTMLElement {
  return h('section', {}, h('h2', {}, title), ...children);
}

export function note(...children: Child[]): HTMLElement {
  return h('p', { className: 'note' }, ...children);
}

/** A list of names, each with a value that follows signals. */
export function figures(rows: Record<string, () => string>): HTMLElement {
  const entries = Object.entries(rows).map(([name, value]) =>
    bind(h('div', {}, h('dt', {}, name), h('dd', {}, value)), () => ({ hidden: value() === '' })),
  );
  return h('dl', { className: 'figures' }, ...entries);
}
