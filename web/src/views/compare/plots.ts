import 'uplot/dist/uPlot.min.css';

import { effect, type ReadonlySignal } from '@preact/signals-core';
import uPlot from 'uplot';

import { lambdas, rivals, type Trial, type Trials } from './trials';

export interface Measure {
  of: (trial: Trial) => number;
  format: (value: number) => string;
  /** Left out, the axis fits the values. */
  range?: [number, number];
}

const height = 160;
/** Lines differ in more than their colour. */
const dashes = [[], [7, 4], [2, 3]];

/** Plots a measure of each method's cut against λ, and keeps the plot up to date. */
export function plotSweep(
  host: HTMLElement,
  trials: ReadonlySignal<Trials | null>,
  { of, format, range }: Measure,
): void {
  const colour = (name: string) => (): string => getComputedStyle(host).getPropertyValue(`--${name}`);
  const axis: uPlot.Axis = {
    stroke: colour('muted'),
    font: `12px ${getComputedStyle(host).fontFamily}`,
    grid: { stroke: colour('line'), width: 1 },
    ticks: { show: false },
  };
  const plot = new uPlot(
    {
      width: host.clientWidth,
      height,
      scales: { x: { time: false, distr: 3, range: (_, min, max) => [min, max] }, y: range ? { range } : {} },
      cursor: { drag: { x: false }, y: false },
      axes: [
        {
          ...axis,
          size: 28,
          splits: () => lambdas,
          filter: (_, all) => all,
          values: (_, all) => all.map(String),
        },
        { ...axis, size: 72, values: (_, all) => all.map(format) },
      ],
      series: [
        { label: 'λ' },
        ...rivals.map((method, index): uPlot.Series => ({
          label: method.label,
          stroke: colour(method.value),
          width: 2,
          dash: dashes[index]?.map((length) => length * devicePixelRatio),
          points: { size: 6, fill: colour(method.value) },
          value: (_, value: number | null) => (value === null ? '' : format(value)),
        })),
      ],
    },
    undefined,
    host,
  );
  effect(() => {
    const lines = rivals.map((method) =>
      lambdas.map((lambda) => {
        const trial = trials.value?.find(method, lambda);
        return trial ? of(trial) : null;
      }),
    );
    plot.setData([lambdas, ...lines]);
  });
  new ResizeObserver(() => {
    if (host.clientWidth > 0) plot.setSize({ width: host.clientWidth, height });
  }).observe(host);
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => plot.redraw());
}
