import type { FromThread, Thread } from '../runtime/protocol.js';
import { startWorker } from './worker.js';

/** Node's script holds the glue of both builds. */
export function spawnThread(
  _hasHelpers: boolean,
  onMessage: (message: FromThread) => void,
  onFailure: (reason: string) => void,
): Thread {
  const worker = startWorker();
  worker.on('message', onMessage);
  worker.on('error', (error) => onFailure(error.message));
  worker.on('exit', (status) => onFailure(`it exited with status ${status}`));
  return {
    post: (message, transfer) => worker.postMessage(message, transfer),
    setBusy: (busy) => (busy ? worker.ref() : worker.unref()),
    terminate: () => void worker.terminate(),
  };
}
