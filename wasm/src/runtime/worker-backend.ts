// The backend of `histocut/worker`: jobs wait here, and go to one thread one at a time.
import { sharesMemory, spawnThread } from '#spawn';
import { snapshot } from './copies.js';
import { compile } from './modules.js';
import { type FromThread, type Job, type Outcome, type Thread, buffersIn } from './protocol.js';
import type { Task } from './task.js';

/** How long a stopped job may run on before its thread is ended, which costs the open editors a rebuild. */
const graceMilliseconds = 250;

let thread: Thread | undefined;
let receive: ((message: FromThread) => void) | undefined;
let stopFlag: Int32Array | undefined;
let queue: Promise<unknown> = Promise.resolve();

function endThread(outcome: Outcome): void {
  thread?.terminate();
  thread = undefined;
  receive?.(outcome);
}

function currentThread(): Thread {
  if (thread) return thread;
  stopFlag = sharesMemory() ? new Int32Array(new SharedArrayBuffer(4)) : undefined;
  const spawned: Thread = spawnThread(
    (message) => thread === spawned && receive?.(message),
    (reason) =>
      thread === spawned && endThread({ code: 'unsupported', message: `the worker failed: ${reason}` }),
  );
  spawned.setBusy(false);
  return (thread = spawned);
}

async function send(job: Job, task: Task): Promise<Outcome> {
  if (task.stopped) return {};
  // The thread starts while the module loads.
  currentThread();
  const compiled = await compile(job.module, sharesMemory());
  if (task.stopped) return {};

  const running = currentThread();
  let graceTimer: ReturnType<typeof setTimeout> | undefined;
  try {
    return await new Promise((resolve) => {
      receive = (message) => (typeof message === 'number' ? task.report?.(message) : resolve(message));
      task.onStop = () => {
        if (stopFlag) Atomics.store(stopFlag, 0, 1);
        graceTimer = setTimeout(() => endThread({}), graceMilliseconds);
      };
      if (stopFlag) Atomics.store(stopFlag, 0, 0);
      running.setBusy(true);
      running.post({ job, compiled, wantsProgress: !!task.report, stopFlag }, buffersIn(job.request));
    });
  } finally {
    clearTimeout(graceTimer);
    receive = task.onStop = undefined;
    running.setBusy(false);
  }
}

export function perform(job: Job, task: Task): Promise<Outcome> {
  const copy = { ...job, request: snapshot(job.request) };
  const outcome = queue.then(() => send(copy, task));
  const forget = () => {};
  queue = outcome.then(forget, forget);
  return outcome;
}
