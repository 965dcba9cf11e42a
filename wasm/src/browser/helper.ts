import type { Helper, ToHelper } from '../runtime/protocol.js';

export const coreCount = () => navigator.hardwareConcurrency;

/** A job waits no longer than this for a helper, which may then join it or a later one. */
const patienceMilliseconds = 500;

/** A worker's own workers start only while it is idle, so it must wait. One that cannot start is not missed. */
export function spawnHelper(orders: ToHelper): Helper {
  let worker: Worker | undefined;
  const ready = new Promise((resolve) => {
    setTimeout(resolve, patienceMilliseconds);
    worker = new Worker(location.href, { type: 'module' });
    worker.onmessage = resolve;
    worker.onerror = (event) => resolve(event.preventDefault());
    worker.postMessage(orders);
  });
  return { ready: ready.catch(() => {}), terminate: () => worker?.terminate() };
}
