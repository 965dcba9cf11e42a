import './plane-table.css';

import { effect, type ReadonlySignal, type Signal } from '@preact/signals-core';

import { swatch } from './colour-map';
import { h } from '@element/dom';
import { planeColour } from './plane-colours';

/**
 * A row for each plane. Pressing one sets `chosen` to its label, and pressing it again to 0.
 * @param columns Each heading, with its explanation.
 */
export function planeTable(
  columns: Record<string, string>,
  rows: ReadonlySignal<string[][]>,
  chosen: Signal<number>,
): HTMLElement {
  function row(cells: string[], label: number): HTMLElement {
    const name = h(
      'button',
      { type: 'button', ariaLabel: `Plane ${String(label)}` },
      swatch(planeColour(label)),
      String(label),
    );
    const onclick = (): number => (chosen.value = chosen.value === label ? 0 : label);
    return h('tr', { onclick }, h('th', { scope: 'row' }, name), ...cells.map((text) => h('td', {}, text)));
  }

  const body = h('tbody');
  effect(() => {
    body.replaceChildren(...rows.value.map((cells, index) => row(cells, index + 1)));
    return effect(() => {
      const label = chosen.value;
      body.querySelectorAll('button').forEach((button, index) => {
        button.ariaPressed = String(index + 1 === label);
      });
    });
  });
  const head = Object.entries({ '#': 'The label in the exports', ...columns }).map(([name, title]) =>
    h('th', { scope: 'col', title }, name),
  );
  const table = h('table', { ariaLabel: 'Planes' }, h('thead', {}, h('tr', {}, ...head)), body);
  return h('div', { className: 'plane-table' }, table);
}
