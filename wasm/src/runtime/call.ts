import { perform } from '#backend';
import { moduleOf } from '#modules';
import { kindOf } from '../check.js';
import { HistocutError } from '../error.js';
import type { Controls } from '../types.js';
import { type Task, supervise } from './task.js';

type TypedArrays = Record<string, new (source: ArrayBufferView | number) => ArrayBufferView>;

/** A deep copy. Of a view into a larger buffer, it copies only what the view shows. */
export function snapshot<T>(value: T): T {
  if (typeof value !== 'object' || !value) return value;
  if (Array.isArray(value)) return value.map(snapshot) as T;
  if (!ArrayBuffer.isView(value)) {
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, snapshot(field)])) as T;
  }
  try {
    // A detached array has no length, and cannot be read.
    return new (globalThis as unknown as TypedArrays)[kindOf(value)](value.byteLength && value) as T;
  } catch (cause) {
    throw new HistocutError('too-large', `there is no memory for a copy of ${value.byteLength} bytes`, {
      cause,
    });
  }
}

/** Like `call`, but it settles only when the core has let go, and may succeed although `task` was stopped. */
export async function run<T>(feature: string, name: string, request: object, task: Task): Promise<T> {
  const {
    value,
    code,
    message = 'stopped',
  } = await perform({ module: moduleOf[feature], name, request: snapshot(request) }, task);
  if (value !== undefined) return value as T;
  throw code ? new HistocutError(code, message) : new Error(message);
}

/**
 * Calls the function `name` of wasm/bindings/`feature`.cpp, in this thread or in the worker. The request is
 * copied before this returns, so the caller may reuse its arrays at once.
 */
export function call<T>(
  feature: string,
  name: string,
  { signal, onProgress, ...request }: Controls & Record<string, unknown>,
): Promise<T> {
  return supervise({ signal, onProgress }, (task) => run(feature, name, request, task));
}
