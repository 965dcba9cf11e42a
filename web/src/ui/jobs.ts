import type { Activity } from '@element/status-bar';
import { Stopwatch } from '@element/stopwatch';
import { batch, computed, effect, type ReadonlySignal, signal } from '@preact/signals-core';

import { dismissNotice, showError } from './notice';

/** The options that every solver takes. */
export interface Control {
  signal: AbortSignal;
  onProgress: (fraction: number) => void;
}

interface Job {
  label: string;
  /** It may be aborted and run again, any number of times. */
  work: (control: Control) => Promise<void>;
}

/**
 * A view's work, one job after another. A job stays in the queue until it succeeds or is withdrawn, and runs only
 * while its view is in front.
 */
export class Jobs implements Activity {
  readonly progress = signal(0);
  readonly canCancel = signal(true);
  /** Why the work stopped short. Resuming, or any new job, clears it. */
  readonly interruption = signal<'cancelled' | 'failed' | null>(null);
  readonly #queue = signal<readonly Job[]>([]);
  readonly #next = computed(() => (this.interruption.value ? undefined : this.#queue.value[0]));
  readonly busy = computed(() => !!this.#next.value);
  readonly label = computed(() => this.#next.value?.label ?? '');

  constructor(shown: ReadonlySignal<boolean>) {
    effect(() => {
      const job = this.#next.value;
      if (!job || !shown.value) return;
      const stop = new AbortController();
      // Starting later keeps the signals that a job reads from being tracked by this effect.
      queueMicrotask(() => void this.#run(job, stop.signal));
      return () => stop.abort();
    });
  }

  /** Queues `work`, and returns a function that withdraws it. */
  start(label: string, work: Job['work']): () => void {
    const job = { label, work };
    batch(() => {
      this.#queue.value = [...this.#queue.peek(), job];
      this.interruption.value = null;
    });
    return () => this.#remove(job);
  }

  cancel(): void {
    if (this.busy.peek()) this.interruption.value = 'cancelled';
  }

  resume(): void {
    dismissNotice();
    this.interruption.value = null;
  }

  #remove(job: Job): void {
    this.#queue.value = this.#queue.peek().filter((other) => other !== job);
    if (this.#queue.peek().length === 0) this.interruption.value = null;
  }

  async #run(job: Job, stopped: AbortSignal): Promise<void> {
    try {
      stopped.throwIfAborted();
      this.progress.value = 0;
      await job.work({ signal: stopped, onProgress: (fraction) => (this.progress.value = fraction) });
      if (!stopped.aborted) this.#remove(job);
    } catch (error) {
      if (stopped.aborted) return;
      this.interruption.value = 'failed';
      showError(`${job.label} did not work.`, error);
    }
  }
}

/** The result of one solve, and how long it took once the worker had come to it. */
export async function timed<Result>(
  { signal: stopped, onProgress }: Control,
  solve: (control: Control) => Promise<Result>,
): Promise<Result & { milliseconds: number | undefined }> {
  const stopwatch = new Stopwatch();
  const result = await solve({
    signal: stopped,
    onProgress(fraction) {
      stopwatch.tick();
      onProgress(fraction);
    },
  });
  return { ...result, milliseconds: stopwatch.stop() };
}
