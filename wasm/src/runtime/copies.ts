// Requests are copied, so that a caller may reuse its arrays at once.
import { kindOf } from '../check.js';
import { HistocutError } from '../error.js';
import { idleMilliseconds } from './protocol.js';

type Numbers = Uint8Array;
type TypedArrays = Record<string, new (source: ArrayBuffer | number) => Numbers>;

// Touching fresh memory takes five times as long as copying a photo, so the last job's buffers are kept for a while.
let spare: ArrayBuffer[] = [];
let idleTimer: ReturnType<typeof setTimeout> | undefined;

export function recycle(buffers: ArrayBuffer[] = []): void {
  const large = buffers.filter((buffer) => buffer.byteLength > 1e5);
  if (large.length === 0) return;
  spare = large;
  clearTimeout(idleTimer);
  idleTimer = setTimeout(() => (spare = []), idleMilliseconds);
  idleTimer.unref?.();
}

function copyOf(array: Numbers): Numbers {
  const index = spare.findIndex((buffer) => buffer.byteLength === array.byteLength);
  try {
    const copy = new (globalThis as unknown as TypedArrays)[kindOf(array)](
      index < 0 ? array.length : spare.splice(index, 1)[0],
    );
    // A detached array has no length, and cannot be read.
    if (copy.length > 0) copy.set(array);
    return copy;
  } catch (cause) {
    throw new HistocutError('too-large', `there is no memory for a copy of ${array.byteLength} bytes`, { cause });
  }
}

/** A deep copy. Of a view into a larger buffer, it copies only what the view shows. */
export function snapshot<T>(value: T): T {
  if (typeof value !== 'object' || !value) return value;
  if (Array.isArray(value)) return value.map(snapshot) as T;
  if (ArrayBuffer.isView(value)) return copyOf(value as unknown as Numbers) as T;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, snapshot(field)])) as T;
}
