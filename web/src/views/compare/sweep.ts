import type { ReadonlySignal } from '@preact/signals-core';

import { note } from '../../ui/controls';
import { h } from '@element/dom';
import { formatNumber } from '../../ui/format';
import { showError } from '../../ui/notice';
import type { Measure } from './plots';
import type { Trials } from './trials';

function figure(
  title: string,
  remark: string,
  trials: ReadonlySignal<Trials | null>,
  measure: Measure,
): HTMLElement {
  const host = h('div', { className: 'plot' });
  import('./plots')
    .then(({ plotSweep }) => plotSweep(host, trials, measure))
    .catch((error: unknown) => showError('The plots could not be loaded.', error));
  return h('figure', { className: 'card' }, h('figcaption', {}, h('h2', {}, title), note(remark)), host);
}

/** The two plots of the thesis's figures 3.1 and 3.2. */
export function sweepFigures(trials: ReadonlySignal<Trials | null>): HTMLElement {
  return h(
    'div',
    { className: 'sweep' },
    figure('GrabCut energy against λ', 'Lower is better. λ weighs the length of the boundary.', trials, {
      of: ({ score }) => score,
      format: formatNumber,
    }),
    figure('Jaccard score against λ', 'Overlap with the Auto cut, which stands in for the truth.', trials, {
      of: ({ agreement }) => agreement,
      format: (value) => value.toFixed(2),
      range: [0, 1],
    }),
  );
}
