import type { ToThread } from '../runtime/protocol.js';
import { serve } from '../runtime/serve.js';

self.onmessage = ({ data }: MessageEvent<ToThread>) => {
  void serve(data, (reply, transfer) => self.postMessage(reply, { transfer }));
};
