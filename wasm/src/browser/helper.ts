import type { Helper, ToHelper } from '../runtime/protocol.js';

export const coreCount = () => navigator.hardwareConcurrency;

/** A worker's own workers start only while it is idle, so it must wait. One that cannot start is not missed. */
export function spawnHelper(orders: ToHelper): Helper {
  const worker = new Worker(location.href, { type: 'module' });
  worker.postMessage(orders);
  return {
    ready: new Promise<void>((resolve) => {
      worker.onmessage = () => resolve();
      worker.onerror = (event) => {
        event.preventDefault();
        resolve();
      };
    }),
    terminate: () => worker.terminate(),
  };
}
