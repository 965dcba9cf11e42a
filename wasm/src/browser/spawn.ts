import { assetUrl } from '../runtime/modules.js';
import type { FromThread, Thread } from '../runtime/protocol.js';

const scriptUrls = new Map<string, string>();

function findScript(name: string): string {
  // The script imports nothing, so bundlers need only copy it. Writing `new Worker(new URL(…))` would hide
  // its final URL, which is needed when that is on a CDN.
  const given =
    assetUrl(name) ??
    (name === 'threads.js'
      ? new URL('../assets/threads.js', import.meta.url)
      : new URL('../assets/thread.js', import.meta.url));
  const url = new URL(String(given), globalThis.document?.baseURI ?? location.href);
  if (url.origin === location.origin) return url.href;
  // A worker's script must be of the page's origin, but may import from another.
  return URL.createObjectURL(new Blob([`import ${JSON.stringify(url.href)}`], { type: 'text/javascript' }));
}

export function spawnThread(
  hasHelpers: boolean,
  onMessage: (message: FromThread) => void,
  onFailure: (reason: string) => void,
): Thread {
  const name = hasHelpers ? 'threads.js' : 'thread.js';
  const url = scriptUrls.get(name) ?? findScript(name);
  scriptUrls.set(name, url);
  const worker = new Worker(url, { type: 'module' });
  worker.onmessage = ({ data }: MessageEvent<FromThread>) => onMessage(data);
  worker.onerror = (event) => {
    event.preventDefault();
    scriptUrls.delete(name);
    onFailure(event.message || `${name} could not be loaded; say where it is with setAssetUrl`);
  };
  return {
    post: (message, transfer) => worker.postMessage(message, transfer),
    setBusy: () => {},
    terminate: () => worker.terminate(),
  };
}
