import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Worker } from 'node:worker_threads';
import type { FromThread, Thread } from '../runtime/protocol.js';

export function spawnThread(
  onMessage: (message: FromThread) => void,
  onFailure: (reason: string) => void,
): Thread {
  const path = join(dirname(fileURLToPath(import.meta.url)), 'thread.js');
  // Turbopack rewrites `new Worker`. The parent's flags, such as --input-type, may not suit a thread.
  const worker = Reflect.construct(Worker, [path, { execArgv: [] }]) as Worker;
  worker.on('message', onMessage);
  worker.on('error', (error) => onFailure(error.message));
  worker.on('exit', (status) => onFailure(`it exited with status ${status}`));
  return {
    post: (message, transfer) => worker.postMessage(message, transfer),
    setBusy: (busy) => (busy ? worker.ref() : worker.unref()),
    terminate: () => void worker.terminate(),
  };
}
