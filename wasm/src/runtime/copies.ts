// Requests are copied, so that a caller may reuse its arrays at once.
import { kindOf } from '../check.js';
import { HistocutError } from '../error.js';
import { idleMilliseconds } from './protocol.js';

type Numbers = Uint8Array;
type NumbersClass = new (source: ArrayBufferLike | number, offset?: number, length?: number) => Numbers;

const classOf = (array: Numbers) => (globalThis as unknown as Record<string, NumbersClass>)[kindOf(array)];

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
    const copy = new (classOf(array))(index < 0 ? array.length : spare.splice(index, 1)[0]);
    // A detached array has no length, and cannot be read.
    if (copy.length > 0) copy.set(array);
    return copy;
  } catch (cause) {
    throw new HistocutError('too-large', `there is no memory for a copy of ${array.byteLength} bytes`, {
      cause,
    });
  }
}

/** A plain array of this realm on the same memory: the core tells arrays apart by their constructors. */
function viewOf(array: Numbers): Numbers {
  const Kind = classOf(array);
  return array.length > 0 ? new Kind(array.buffer, array.byteOffset, array.length) : new Kind(0);
}

function withArrays<T>(value: T, change: (array: Numbers) => Numbers): T {
  if (typeof value !== 'object' || !value) return value;
  if (ArrayBuffer.isView(value)) return change(value as unknown as Numbers) as T;
  if (Array.isArray(value)) return value.map((item) => withArrays(item, change)) as T;
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => [key, withArrays(field, change)]),
  ) as T;
}

/** A deep copy. Of a view into a larger buffer, it copies only what the view shows. */
export const snapshot = <T>(value: T): T => withArrays(value, copyOf);

/** The same, but its arrays share the memory of the originals. */
export const borrow = <T>(value: T): T => withArrays(value, viewOf);
