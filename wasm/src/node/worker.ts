import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Worker } from 'node:worker_threads';
import type { ToHelper } from '../runtime/protocol.js';

/** Runs thread.ts: as a helper if it has orders, and otherwise to serve jobs. */
export function startWorker(workerData?: ToHelper): Worker {
  const path = join(dirname(fileURLToPath(import.meta.url)), 'thread.cjs');
  // Turbopack rewrites `new Worker`. The parent's flags, such as --input-type, may not suit a thread.
  return Reflect.construct(Worker, [path, { execArgv: [], workerData }]) as Worker;
}
