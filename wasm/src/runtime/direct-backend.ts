// The backend of `histocut`: jobs run in the calling thread.
import { hasThreads } from '#crew';
import { borrow, snapshot } from './copies.js';
import { execute, executeAtOnce } from './instance.js';
import { compile } from './modules.js';
import type { Job, Outcome } from './protocol.js';
import type { Task } from './task.js';

let pending = 0;

export async function perform(job: Job, task: Task): Promise<Outcome> {
  // A job that nobody watches or can stop may as well run now, and then needs no copy.
  const outcome = pending === 0 && !task.isWatched && executeAtOnce({ ...job, request: borrow(job.request) });
  if (outcome) return outcome;

  const request = snapshot(job.request);
  pending++;
  try {
    const compiled = await compile(job.module, hasThreads);
    if (task.stopped) return {};
    return await execute({ ...job, request }, compiled, (fraction) => {
      task.report?.(fraction);
      return !task.stopped;
    });
  } finally {
    pending--;
  }
}
