import { parentPort } from 'node:worker_threads';
import type { ToThread } from '../runtime/protocol.js';
import { serve } from '../runtime/serve.js';

parentPort?.on('message', (message: ToThread) => {
  void serve(message, (reply, transfer) => parentPort?.postMessage(reply, transfer));
});
