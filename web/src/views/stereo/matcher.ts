import { computed, effect, type ReadonlySignal, signal } from '@preact/signals-core';
import { type PairReport, stereo, type StereoMethod, type StereoOptions } from 'histocut/worker';

import { type Jobs, timed } from '../../ui/jobs';
import type { Pair } from './pair';
import type { Matched } from './pictures';

export interface Match extends Matched {
  pair: Pair;
  report: PairReport;
  method: StereoMethod;
  milliseconds: number | undefined;
}

export type SearchRange = Pick<StereoOptions, 'minDisparity' | 'maxDisparity'>;

/** Keeps a result in step with the pair and the settings: semi-global matching at once, then the chosen method. */
export class Matcher {
  readonly method = signal<StereoMethod>('auto');
  readonly histogram = signal(true);
  readonly frontoParallel = signal(false);
  readonly range = signal<SearchRange>({});
  readonly preview = signal<Match | null>(null);
  /** The chosen method's result, once it is there. */
  readonly finished = signal<Match | null>(null);
  readonly latest = computed(() => this.finished.value ?? this.preview.value);

  constructor(pairs: ReadonlySignal<Pair | null>, jobs: Jobs) {
    const match = (
      label: string,
      pair: Pair,
      options: StereoOptions,
      into: Matcher['preview'],
    ): (() => void) => {
      const withdraw = jobs.start(label, async (control) => {
        const result = await timed(control, (timing) =>
          stereo(pair.left, pair.right, { ...options, ...timing }),
        );
        control.signal.throwIfAborted();
        into.value = { ...result, pair, report: result.pair, method: options.method ?? 'auto' };
      });
      return () => {
        withdraw();
        into.value = null;
      };
    };
    effect(() => {
      if (!pairs.value) return;
      return match('Matching', pairs.value, { ...this.range.value, method: 'sgm' }, this.preview);
    });
    effect(() => {
      const [preview, method] = [this.preview.value, this.method.value];
      this.finished.value = method === 'sgm' ? preview : null;
      if (!preview || method === 'sgm') return;
      const options = {
        method,
        minDisparity: preview.minDisparity,
        maxDisparity: preview.maxDisparity,
        ...(method === 'expansion' && { histogramWeight: Number(this.histogram.value) }),
        ...(method === 'slanted' && { frontoParallel: this.frontoParallel.value }),
      };
      return match('Refining', preview.pair, options, this.finished);
    });
  }
}
