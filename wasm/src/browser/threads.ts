// thread.ts for a page that shares memory. The same script runs the helpers.
import { help } from '../runtime/crew.js';
import type { ToHelper, ToThread } from '../runtime/protocol.js';
import { serve } from '../runtime/serve.js';

self.onmessage = ({ data }: MessageEvent<ToThread | ToHelper>) => {
  if ('job' in data) void serve(data, (reply, transfer) => self.postMessage(reply, { transfer }));
  else help(data, () => self.postMessage(null));
};
