import type { ReadonlySignal } from '@preact/signals-core';
import type { Convergence, Energy } from 'histocut/worker';

import { figures } from './controls';
import { formatNumber, formatTime } from './format';

export interface Report extends Convergence {
  milliseconds: number | undefined;
}

const stops = { exact: 'exact', converged: 'converged', 'max-iterations': 'at the limit' };

export function formatIterations({ iterations, stop }: Convergence): string {
  return `${formatNumber(iterations)}, ${stops[stop]}`;
}

/** The time of the latest solve, and its energy by term. */
export function resultFigures(report: ReadonlySignal<Report | null>): HTMLElement {
  const term = (name: keyof Energy) => (): string => {
    const value = report.value?.energy[name];
    return value === undefined ? '' : formatNumber(value);
  };
  const list = figures({
    Time: () => formatTime(report.value?.milliseconds),
    Iterations: () => (report.value ? formatIterations(report.value) : '–'),
    Energy: () => term('total')() || '–',
    data: term('data'),
    smoothness: term('smoothness'),
    histogram: term('histogram'),
    volume: term('volume'),
    labels: term('labels'),
  });
  list.classList.add('with-terms');
  return list;
}
