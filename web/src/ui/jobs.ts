import { signal } from '@preact/signals-core';
import { HistocutError } from 'histocut/worker';

import { dismissNotice, showError } from './notice';

/** The options that every solver takes. */
export interface Control {
  signal: AbortSignal;
  onProgress: (fraction: number) => void;
}

interface Job {
  label: string;
  work: (control: Control) => Promise<void>;
  /** Aborted when the job is no longer wanted. */
  obsolete: AbortSignal;
}

/** Runs a view's work one job after another, so that jobs never overlap and each can be timed. */
export class Jobs {
  readonly busy = signal(false);
  readonly label = signal('');
  readonly progress = signal(0);
  /** Why the work stopped short. Resuming, or any new job, clears it. */
  readonly interruption = signal<'cancelled' | 'failed' | null>(null);

  #waiting: Job[] = [];
  #interrupted: Job[] = [];
  #cancel = new AbortController();

  /** Queues `work`. When it is no longer wanted, the returned function or `obsolete` withdraws it quietly. */
  start(label: string, work: Job['work'], obsolete?: AbortSignal): () => void {
    const own = new AbortController();
    this.#enqueue([
      { label, work, obsolete: AbortSignal.any(obsolete ? [own.signal, obsolete] : [own.signal]) },
    ]);
    return () => own.abort();
  }

  cancel(): void {
    if (this.busy.peek()) this.#interrupt('cancelled');
  }

  /** Runs the jobs that were cancelled, or that failed, again. */
  resume(): void {
    dismissNotice();
    // Copies, since the cancelled run of a job may not have ended yet.
    this.#enqueue(this.#interrupted.map((job) => ({ ...job })));
  }

  #enqueue(jobs: Job[]): void {
    this.#waiting.push(...jobs);
    this.#interrupted = [];
    this.interruption.value = null;
    if (this.busy.peek()) return;
    this.busy.value = true;
    // Starting later keeps the signals that a job reads from being tracked by the effect that queued it.
    queueMicrotask(() => void this.#drain());
  }

  #interrupt(reason: 'cancelled' | 'failed'): void {
    this.#interrupted.push(...this.#waiting.splice(0));
    this.#cancel.abort();
    this.#cancel = new AbortController();
    this.interruption.value = reason;
  }

  async #drain(): Promise<void> {
    for (let job = this.#waiting[0]; job; job = this.#waiting[0]) {
      await this.#run(job);
      this.#waiting = this.#waiting.filter((other) => other !== job);
    }
    this.busy.value = false;
  }

  async #run({ label, work, obsolete }: Job): Promise<void> {
    const abort = AbortSignal.any([obsolete, this.#cancel.signal]);
    try {
      abort.throwIfAborted();
      this.label.value = label;
      this.progress.value = 0;
      await work({ signal: abort, onProgress: (fraction) => (this.progress.value = fraction) });
    } catch (error) {
      if (abort.aborted) return;
      this.#interrupt('failed');
      const tooLarge = error instanceof HistocutError && error.code === 'too-large';
      showError(tooLarge ? 'The photo is too large for this method.' : `${label} did not work.`, error);
    }
  }
}

/** The result of `work`, and how long it took. */
export async function timed<Result>(work: () => Promise<Result>): Promise<Result & { milliseconds: number }> {
  const start = performance.now();
  return { ...(await work()), milliseconds: performance.now() - start };
}
