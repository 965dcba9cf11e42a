import type { FromThread, Thread } from '../runtime/protocol.js';

function createWorker(): Worker {
  try {
    // Bundlers look for exactly this form.
    return new Worker(new URL('./thread.js', import.meta.url), { type: 'module' });
  } catch (error) {
    if ((error as Error).name !== 'SecurityError') throw error;
    // A worker's script must be of the page's origin, but may import from another. The variable hides this
    // URL from bundlers, which would emit the script a second time.
    const base = import.meta.url;
    const script = `import ${JSON.stringify(new URL('thread.js', base).href)}`;
    return new Worker(URL.createObjectURL(new Blob([script], { type: 'text/javascript' })), {
      type: 'module',
    });
  }
}

export function spawnThread(
  onMessage: (message: FromThread) => void,
  onFailure: (reason: string) => void,
): Thread {
  const worker = createWorker();
  worker.onmessage = ({ data }: MessageEvent<FromThread>) => onMessage(data);
  worker.onerror = (event) => {
    event.preventDefault();
    onFailure(event.message || 'its script could not be loaded');
  };
  return {
    post: (message, transfer) => worker.postMessage(message, transfer),
    setBusy: () => {},
    terminate: () => worker.terminate(),
  };
}
