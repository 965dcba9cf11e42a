import type { Controls } from '../types.js';

/** One call, as the code that works on it sees it. */
export class Task {
  /** The caller's promise has been rejected, so no result is wanted. */
  stopped = false;
  onStop: (() => void) | undefined;
  report: ((fraction: number) => void) | undefined;
  /** Whether there is a signal or a progress callback. */
  isWatched = false;
  threads: number | undefined;
  #committed = false;

  /** @returns Whether this stopped the task. */
  stop(): boolean {
    if (this.stopped || this.#committed) return false;
    this.stopped = true;
    this.onStop?.();
    return true;
  }

  /** Throws if the task has been stopped. From here on it cannot be. */
  commit(): void {
    if (this.stopped) throw new Error('stopped');
    this.#committed = true;
  }
}

/** Starts `work` now. Rejects as soon as the signal aborts or `onProgress` throws, while `work` winds down. */
export function supervise<T>(
  { signal, onProgress, threads }: Controls,
  work: (task: Task) => Promise<T>,
): Promise<T> {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) throw signal.reason;
    const task = new Task();
    task.isWatched = !!(signal ?? onProgress);
    task.threads = threads;
    const stop = (reason: unknown) => task.stop() && reject(reason);
    const abort = () => stop(signal?.reason);
    if (onProgress) {
      // A job may be started again, after a failure of its threads or to reopen an editor.
      let reached = 0;
      task.report = (fraction) => {
        try {
          if (!task.stopped) onProgress((reached = Math.max(reached, fraction)));
        } catch (error) {
          stop(error);
        }
      };
    }
    signal?.addEventListener('abort', abort);
    work(task)
      .finally(() => signal?.removeEventListener('abort', abort))
      .then(resolve, reject);
  });
}
