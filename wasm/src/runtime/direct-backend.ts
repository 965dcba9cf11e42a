// The backend of `histocut`: jobs run in the calling thread.
import { hasThreads } from '#crew';
import { execute } from './instance.js';
import { compile } from './modules.js';
import type { Job, Outcome } from './protocol.js';
import type { Task } from './task.js';

export async function perform(job: Job, task: Task): Promise<Outcome> {
  const compiled = await compile(job.module, hasThreads);
  if (task.stopped) return {};
  return execute(job, compiled, (fraction) => {
    task.report?.(fraction);
    return !task.stopped;
  });
}
