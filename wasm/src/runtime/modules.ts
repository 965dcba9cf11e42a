import { loadWasm } from '#load';
import { HistocutError } from '../error.js';

const compiled = new Map<string, Promise<WebAssembly.Module>>();
let locate: ((file: string) => string | URL) | undefined;

/**
 * Says where the files of `histocut/dist/assets` are, for a bundler that does not copy them. It applies to
 * both entries, and to the files that have not been loaded yet.
 * @param urlOf Gives the URL (in Node, the path) of a file such as `'cutout.wasm'` or `'thread.js'`.
 */
export function setAssetUrl(urlOf: (file: string) => string | URL): void {
  if (typeof urlOf !== 'function') {
    throw new HistocutError('invalid-input', "setAssetUrl takes a function from a file's name to its URL");
  }
  locate = urlOf;
}

/** @internal */
export const assetUrl = (file: string) => locate?.(file);

/** @internal Loads a module once. After a failure, the next call tries again. */
export function compile(module: string): Promise<WebAssembly.Module> {
  let loading = compiled.get(module);
  if (!loading) {
    loading = loadWasm(module, assetUrl(`${module}.wasm`)).catch((cause: unknown) => {
      compiled.delete(module);
      const reason = cause instanceof Error ? cause.message : String(cause);
      throw new HistocutError('unsupported', `${module}.wasm could not be loaded: ${reason}`, { cause });
    });
    compiled.set(module, loading);
  }
  return loading;
}
