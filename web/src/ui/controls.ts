import type { Signal } from '@preact/signals-core';

import { bind, type Child, h } from '@element/dom';

export * from '@element/controls';

export function toggle(label: string, on: Signal<boolean>): HTMLElement {
  const input = h('input', { type: 'checkbox', role: 'switch' });
  input.onchange = () => (on.value = input.checked);
  bind(input, () => ({ checked: on.value }));
  return h('label', { className: 'toggle' }, input, label);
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
