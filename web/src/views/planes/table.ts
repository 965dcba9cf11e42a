import './table.css';

import { effect, type ReadonlySignal, type Signal } from '@preact/signals-core';
import type { FittedPlane, PlanesResult } from 'histocut/worker';

import { swatch } from '../../depth/colour-map';
import { h } from '@element/dom';
import { formatDecimal } from '../../ui/format';
import { planeColour } from './pictures';

const columns = {
  '#': 'The label in the exports',
  Normal: 'x right, y down, z forward',
  m: 'Distance from the camera, in metres',
  '%': 'Share of the picture',
  '± mm': 'Root mean square distance of its points',
};

/** A row for each plane. Pressing one sets `chosen` to its label, and pressing it again to 0. */
export function planeTable(result: ReadonlySignal<PlanesResult | null>, chosen: Signal<number>): HTMLElement {
  function row({ normal, offset, pixels, rms }: FittedPlane, label: number, area: number): HTMLElement {
    const name = h(
      'button',
      { type: 'button', ariaLabel: `Plane ${String(label)}` },
      swatch(planeColour(label)),
      String(label),
    );
    const cells = [
      normal.map((part) => formatDecimal(part, 2)).join(', '),
      formatDecimal(offset, 2),
      formatDecimal((100 * pixels) / area, 1),
      formatDecimal(1000 * rms, 1),
    ];
    const onclick = (): number => (chosen.value = chosen.value === label ? 0 : label);
    return h('tr', { onclick }, h('th', { scope: 'row' }, name), ...cells.map((text) => h('td', {}, text)));
  }

  const body = h('tbody');
  effect(() => {
    const { planes = [], width = 0, height = 0 } = result.value ?? {};
    body.replaceChildren(...planes.map((plane, index) => row(plane, index + 1, width * height)));
    return effect(() => {
      const label = chosen.value;
      body.querySelectorAll('button').forEach((button, index) => {
        button.ariaPressed = String(index + 1 === label);
      });
    });
  });
  const head = Object.entries(columns).map(([name, title]) => h('th', { scope: 'col', title }, name));
  const table = h('table', { ariaLabel: 'Planes' }, h('thead', {}, h('tr', {}, ...head)), body);
  return h('div', { className: 'plane-table' }, table);
}
