import { availableParallelism } from 'node:os';
import type { Helper, ToHelper } from '../runtime/protocol.js';
import { startWorker } from './worker.js';

export const coreCount = availableParallelism;

/** A helper starts while this thread works, and one that cannot start is not missed. */
export function spawnHelper(orders: ToHelper): Helper {
  try {
    const worker = startWorker(orders).on('error', () => {});
    worker.unref();
    return { terminate: () => void worker.terminate() };
  } catch {
    // Node's permission model may forbid workers.
    return { terminate() {} };
  }
}
