/** Times a solve from its first report of progress, which leaves out any wait for the worker. */
export class Stopwatch {
  #start: number | undefined;

  tick(): void {
    this.#start ??= performance.now();
  }

  /** The milliseconds since the first tick, if there was one. The next tick starts afresh. */
  stop(): number | undefined {
    const start = this.#start;
    this.#start = undefined;
    return start === undefined ? undefined : performance.now() - start;
  }
}
