// The backend of `histocut`: jobs run in the calling thread.
import { hasThreads } from '#crew';
import { borrow, snapshot } from './copies.js';
import { wantsThreads, withFallback } from './fallback.js';
import { execute, executeAtOnce } from './instance.js';
import { compile } from './modules.js';
import { type Job, type Outcome, onBuild } from './protocol.js';
import type { Task } from './task.js';

let pending = 0;

export async function perform(job: Job, task: Task): Promise<Outcome> {
  // A job that nobody watches or can stop may as well run now, and then needs no copy.
  const hasHelpers = hasThreads && wantsThreads();
  const canRunNow = pending === 0 && !task.isWatched;
  const early = canRunNow && executeAtOnce(onBuild({ ...job, request: borrow(job.request) }, hasHelpers));
  if (early && !(early.isBroken && hasHelpers)) return early;

  const request = snapshot(job.request);
  pending++;
  try {
    return await withFallback(hasThreads, async (isShared) => {
      if (early && isShared) return early;
      const placed = onBuild({ ...job, request }, isShared);
      const compiled = await compile(placed.module);
      if (task.stopped) return {};
      return execute(placed, compiled, (fraction) => {
        task.report?.(fraction);
        return !task.stopped;
      });
    });
  } finally {
    pending--;
  }
}
