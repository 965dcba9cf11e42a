import { HistocutError } from './error.js';

export function importPng() {
  return import('./png.js').catch((cause: unknown) => {
    throw new HistocutError('unsupported', `png.js could not be loaded: ${String(cause)}`, { cause });
  });
}
