import type { ErrorCode } from '../error.js';

/** A call to a function that a file in wasm/bindings exposes. */
export interface Job {
  module: string;
  name: string;
  request: object;
}

/** A value, or a failure (with a code if the caller caused it), or neither for a job that was stopped. */
export interface Outcome {
  value?: unknown;
  code?: ErrorCode;
  message?: string;
}

export interface ToThread {
  job: Job;
  compiled: WebAssembly.Module;
  wantsProgress: boolean;
  /** Becomes 1 when the job should stop. Browsers share memory only with cross-origin isolation. */
  stopFlag: Int32Array | undefined;
}

/** A number is the fraction done. */
export type FromThread = number | Outcome;

export interface Thread {
  post(message: ToThread, transfer: ArrayBuffer[]): void;
  /** Whether the thread keeps the process alive. */
  setBusy(busy: boolean): void;
  terminate(): void;
}

/** The buffers of all typed arrays in a message, to transfer. */
export function buffersIn(value: unknown): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) return [value.buffer as ArrayBuffer];
  return typeof value === 'object' && value ? Object.values(value).flatMap(buffersIn) : [];
}
