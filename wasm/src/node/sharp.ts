import { HistocutError } from '../error.js';

export async function importSharp() {
  try {
    return (await import(/* webpackIgnore: true */ /* @vite-ignore */ 'sharp')).default;
  } catch (cause) {
    throw new HistocutError('unsupported', 'readImage needs sharp in Node: npm install sharp', { cause });
  }
}
