import { parentPort, workerData } from 'node:worker_threads';
import { help } from '../runtime/crew.js';
import type { ToHelper, ToThread } from '../runtime/protocol.js';
import { serve } from '../runtime/serve.js';

if (workerData) help(workerData as ToHelper);

parentPort?.on('message', (message: ToThread) => {
  void serve(message, (reply, transfer) => parentPort?.postMessage(reply, transfer));
});
