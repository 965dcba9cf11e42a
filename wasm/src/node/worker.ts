import { Worker } from 'node:worker_threads';
import { threadScript } from '#script';
import type { ToHelper } from '../runtime/protocol.js';

/** Runs thread.ts: as a helper if it has orders, and otherwise to serve jobs. */
export function startWorker(workerData?: ToHelper): Worker {
  // Turbopack rewrites `new Worker`. The parent's flags, such as --input-type, may not suit a thread.
  return Reflect.construct(Worker, [threadScript(), { execArgv: [], workerData }]) as Worker;
}
