import { execute } from './instance.js';
import { type FromThread, type ToThread, buffersIn } from './protocol.js';

/** Answers one message, inside the thread. */
export async function serve(
  { job, compiled, wantsProgress, stopFlag }: ToThread,
  post: (message: FromThread, transfer: ArrayBuffer[]) => void,
): Promise<void> {
  const outcome = await execute(job, compiled, (fraction) => {
    if (wantsProgress) post(fraction, []);
    return !stopFlag || Atomics.load(stopFlag, 0) === 0;
  });
  if (outcome.isBroken) return post({ ...outcome, request: job.request }, buffersIn(job.request));
  post(outcome, [...buffersIn(outcome.value), ...(outcome.spent ?? [])]);
}
