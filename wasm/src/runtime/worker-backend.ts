// The backend of `histocut/worker`: jobs wait here, and go to one thread one at a time.
import { spawnThread } from '#spawn';
import { snapshot } from './copies.js';
import { canShareMemory, withFallback } from './fallback.js';
import { compile } from './modules.js';
import {
  type FromThread,
  type Job,
  type Outcome,
  type Thread,
  buffersIn,
  isShared,
  onBuild,
} from './protocol.js';
import type { Task } from './task.js';

/** How long a stopped job may run on before its thread is ended, which costs the open editors a rebuild. */
const graceMilliseconds = 250;

interface OwnThread extends Thread {
  hasHelpers: boolean;
  hasAnswered?: boolean;
}

let thread: OwnThread | undefined;
let receive: ((message: FromThread) => void) | undefined;
let stopFlag: Int32Array | undefined;
let queue: Promise<unknown> = Promise.resolve();

function endThread(outcome: Outcome): void {
  thread?.terminate();
  thread = undefined;
  receive?.(outcome);
}

function currentThread(hasHelpers: boolean): OwnThread {
  if (thread?.hasHelpers === hasHelpers) return thread;
  thread?.terminate();
  thread = undefined;
  stopFlag = canShareMemory() ? new Int32Array(new SharedArrayBuffer(4)) : undefined;
  const spawned: Thread = spawnThread(
    hasHelpers,
    (message) => thread === spawned && receive?.(message),
    (reason) =>
      thread === spawned &&
      endThread({ code: 'unsupported', message: `the worker failed: ${reason}`, isBroken: true }),
  );
  spawned.setBusy(false);
  return (thread = Object.assign(spawned, { hasHelpers }));
}

async function send(job: Job, task: Task): Promise<Outcome> {
  if (task.stopped) return {};
  // The thread starts while the module loads.
  currentThread(isShared(job.module));
  const compiled = await compile(job.module);
  if (task.stopped) return {};

  const running = currentThread(isShared(job.module));
  // A thread that fails to load cannot hand the request back, so one that may yet fail gets a copy.
  const transfer = running.hasHelpers && !running.hasAnswered ? [] : buffersIn(job.request);
  let graceTimer: ReturnType<typeof setTimeout> | undefined;
  try {
    const outcome = await new Promise<Outcome>((resolve) => {
      receive = (message) => (typeof message === 'number' ? task.report?.(message) : resolve(message));
      task.onStop = () => {
        if (stopFlag) Atomics.store(stopFlag, 0, 1);
        graceTimer = setTimeout(() => endThread({}), graceMilliseconds);
      };
      if (stopFlag) Atomics.store(stopFlag, 0, 0);
      running.setBusy(true);
      running.post({ job, compiled, wantsProgress: !!task.report, stopFlag }, transfer);
    });
    running.hasAnswered = true;
    return outcome.isBroken && transfer.length === 0 ? { ...outcome, request: job.request } : outcome;
  } finally {
    clearTimeout(graceTimer);
    receive = task.onStop = undefined;
    running.setBusy(false);
  }
}

export function perform(job: Job, task: Task): Promise<Outcome> {
  let request: object | undefined = snapshot(job.request);
  let last: Outcome = {};
  async function attempt(shared: boolean): Promise<Outcome> {
    // A thread that died in the middle of a job has taken the request with it. Later jobs do without threads.
    if (!request) return { ...last, isBroken: false };
    last = await send(onBuild({ ...job, request }, shared), task);
    request = last.request;
    return last;
  }
  const outcome = queue.then(() => withFallback(true, attempt));
  const forget = () => {};
  queue = outcome.then(forget, forget);
  return outcome;
}
