import { perform } from '#backend';
import { moduleOf } from '#modules';
import { HistocutError } from '../error.js';
import type { Controls } from '../types.js';
import { recycle } from './copies.js';
import { type Task, supervise } from './task.js';

/** Like `call`, but it settles only when the core has let go, and may succeed although `task` was stopped. */
export async function run<T>(
  feature: string,
  name: string,
  request: object,
  task: Task,
  isParallel = false,
): Promise<T> {
  const job = { module: moduleOf[feature], name, request, threads: task.threads, isParallel };
  const { value, code, message = 'stopped', spent } = await perform(job, task);
  recycle(spent);
  if (value !== undefined) return value as T;
  throw code ? new HistocutError(code, message) : new Error(message);
}

/**
 * Calls the function `name` of wasm/bindings/`feature`.cpp, in this thread or in the worker. The request is
 * copied or used before this returns, so the caller may reuse its arrays at once.
 */
export function call<T>(
  feature: string,
  name: string,
  { signal, onProgress, threads, ...request }: Controls & Record<string, unknown>,
  isParallel = false,
): Promise<T> {
  return supervise({ signal, onProgress, threads }, (task) => run(feature, name, request, task, isParallel));
}

/** The same, for a function that shares its work among threads. */
export function callInParallel<T>(
  feature: string,
  name: string,
  request: Parameters<typeof call>[2],
): Promise<T> {
  return call(feature, name, request, true);
}
