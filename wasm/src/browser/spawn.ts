import { assetUrl } from '../runtime/modules.js';
import type { FromThread, Thread } from '../runtime/protocol.js';

let scriptUrl: string | undefined;
let shares: boolean | undefined;

/** It takes an isolated page, and a device that will reserve the addresses: some phones will not. */
export function sharesMemory(): boolean {
  try {
    shares ??=
      globalThis.crossOriginIsolated &&
      !!new WebAssembly.Memory({ initial: 0, maximum: 65536, shared: true });
  } catch {
    shares = false;
  }
  return !!shares;
}

const scriptName = () => (sharesMemory() ? 'threads.js' : 'thread.js');

function findScript(): string {
  // The script imports nothing, so bundlers need only copy it. Writing `new Worker(new URL(…))` would hide
  // its final URL, which is needed when that is on a CDN.
  const given =
    assetUrl(scriptName()) ??
    (sharesMemory()
      ? new URL('../assets/threads.js', import.meta.url)
      : new URL('../assets/thread.js', import.meta.url));
  const url = new URL(String(given), globalThis.document?.baseURI ?? location.href);
  if (url.origin === location.origin) return url.href;
  // A worker's script must be of the page's origin, but may import from another.
  return URL.createObjectURL(new Blob([`import ${JSON.stringify(url.href)}`], { type: 'text/javascript' }));
}

export function spawnThread(
  onMessage: (message: FromThread) => void,
  onFailure: (reason: string) => void,
): Thread {
  const worker = new Worker((scriptUrl ??= findScript()), { type: 'module' });
  worker.onmessage = ({ data }: MessageEvent<FromThread>) => onMessage(data);
  worker.onerror = (event) => {
    event.preventDefault();
    scriptUrl = undefined;
    onFailure(event.message || `${scriptName()} could not be loaded; say where it is with setAssetUrl`);
  };
  return {
    post: (message, transfer) => worker.postMessage(message, transfer),
    setBusy: () => {},
    terminate: () => worker.terminate(),
  };
}
