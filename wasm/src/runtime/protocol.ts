import type { ErrorCode } from '../error.js';

/** A call to a function that a file in wasm/bindings exposes. */
export interface Job {
  /** The name of its wasm file, which for the build with shared memory ends in `-threads`. */
  module: string;
  name: string;
  request: object;
  threads: number | undefined;
  /** Whether it hands work to helpers, which are otherwise not started. */
  isParallel: boolean;
}

export const isShared = (module: string) => module.endsWith('-threads');
export const onBuild = (job: Job, shared: boolean): Job =>
  shared ? { ...job, module: `${job.module}-threads` } : job;

/** A value, or a failure (with a code if the caller caused it), or neither for a job that was stopped. */
export interface Outcome {
  value?: unknown;
  code?: ErrorCode;
  message?: string;
  /** The instance or its thread has failed, and is gone. */
  isBroken?: boolean;
  /** The job's request, which a broken thread hands back for another attempt. */
  request?: object;
  /** The request's buffers, for the next job's copy. */
  spent?: ArrayBuffer[];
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

export interface ToHelper {
  compiled: WebAssembly.Module;
  memory: WebAssembly.Memory;
  /** The address of the top of its stack. */
  stack: number;
}

export interface Helper {
  ready?: Promise<unknown>;
  terminate(): void;
}

/** The helpers of one instance. */
export interface HelperPool {
  /** Starts those that the job wants and that are missing. */
  gather(job: Job): Promise<unknown> | undefined;
  /** Tells the core how many threads the next call has. */
  assign(job: Job): void;
  dismiss(): void;
}

/** How long memory is kept for a next job. */
export const idleMilliseconds = 2000;

/** The buffers of all typed arrays in a message. */
export function buffersIn(value: unknown): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) return [value.buffer as ArrayBuffer];
  return typeof value === 'object' && value ? Object.values(value).flatMap(buffersIn) : [];
}
