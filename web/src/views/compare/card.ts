import { computed, type ReadonlySignal } from '@preact/signals-core';

import type { Easel } from '@element/easel';
import { maskOverlay } from '@element/overlays';
import { Stage } from '@element/stage';
import { figures, note } from '../../ui/controls';
import { bind, h } from '@element/dom';
import { formatNumber, formatTime } from '../../ui/format';
import { formatIterations } from '../../ui/result-figures';
import type { Method } from '../methods';
import { type Lambda, rivals, type Trial, type Trials } from './trials';

/** One method's cut and figures. The marks can be drawn on it as in the editor. */
export function methodCard(
  method: Method,
  easel: Easel,
  trials: ReadonlySignal<Trials | null>,
  lambda: ReadonlySignal<Lambda>,
): HTMLElement {
  const trial = computed(() => trials.value?.find(method, lambda.value));
  const stage = new Stage(easel, `The cut by ${method.label}, to draw on`);
  trial.subscribe((result) => stage.show(result ? maskOverlay(result) : null));

  const isLowest = (): boolean =>
    rivals.every(
      (rival) => (trial.value?.score ?? NaN) <= (trials.value?.find(rival, lambda.value)?.score ?? NaN),
    );
  const figure = (format: (result: Trial) => string) => (): string =>
    trial.value ? format(trial.value) : '–';
  return h(
    'article',
    { className: `card ${method.value}`, ariaLabel: method.label },
    h(
      'header',
      {},
      h('h2', {}, method.label),
      bind(h('span', { className: 'badge' }, 'lowest energy'), () => ({ hidden: !isLowest() })),
      note(method.summary),
    ),
    stage.element,
    figures({
      Time: figure(({ milliseconds }) => formatTime(milliseconds)),
      Iterations: figure(formatIterations),
      'Own energy': figure(({ energy }) => formatNumber(energy.total)),
      'GrabCut energy': figure(({ score }) => formatNumber(score)),
    }),
  );
}
