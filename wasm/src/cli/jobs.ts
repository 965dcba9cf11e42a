// Runs jobs, in this thread or in several.
import { availableParallelism } from 'node:os';
import { Worker, parentPort } from 'node:worker_threads';
import { limits } from '#limits';
import { HistocutError } from '../error.js';
import { importSharp } from '../node/sharp.js';
import type { Controls } from '../types.js';
import { cutBoxes } from './coco-boxes.js';
import type { Job, Summary } from './command.js';
import { commands } from './commands.js';
import { formatOf, writeAtomically } from './outputs.js';

export type Failure = { code: string; message: string };
export type Outcome = { summary: Summary } | { error: Failure };

export function failureOf(error: unknown): Failure {
  return { code: error instanceof HistocutError ? error.code : 'failed', message: (error as Error).message };
}

async function runJob(job: Job, controls: Controls): Promise<Outcome> {
  try {
    if (job.coco) return { summary: await cutBoxes(job, job.coco, controls.threads) };
    const { summary, encode } = await commands[job.command].solve(job, controls);
    const contents = await Promise.all(job.outputs.map(async (path) => encode(formatOf(path))));
    for (const [index, path] of job.outputs.entries()) await writeAtomically(path, contents[index]);
    return { summary };
  } catch (error) {
    return { error: failureOf(error) };
  }
}

export function serveJobs(): void {
  parentPort?.on(
    'message',
    (job: Job) => void runJob(job, { threads: 1 }).then((outcome) => parentPort?.postMessage(outcome)),
  );
}

/** Takes jobs from `queue` to one thread. If the thread dies, only its job fails. */
async function drain(queue: Iterable<Job>, onDone: (job: Job, outcome: Outcome) => void): Promise<void> {
  let worker: Worker | undefined;
  let settle: (outcome: Outcome) => void;
  for (const job of queue) {
    worker ??= new Worker(new URL(import.meta.url))
      .on('message', (outcome: Outcome) => settle(outcome))
      .on('error', (error) => {
        worker = undefined;
        settle({ error: failureOf(error) });
      });
    worker.postMessage(job);
    onDone(job, await new Promise((resolve) => (settle = resolve)));
  }
  await worker?.terminate();
}

/**
 * @param threads For all jobs together. By default there is one for each core.
 * @param onProgress Is given how much of the current job is done, if they run one at a time.
 */
export async function runJobs(
  jobs: Job[],
  threads: number | undefined,
  onProgress: (fraction: number) => void,
  onDone: (job: Job, outcome: Outcome) => void,
): Promise<void> {
  const length = Math.min(threads ?? availableParallelism(), jobs.length);
  if (length <= 1) {
    const controls = { onProgress, threads: threads && Math.min(threads, limits.threads.most) };
    for (const job of jobs) onDone(job, await runJob(job, controls));
    return;
  }
  // The main thread must hold sharp's library, or it is unloaded when a thread ends. Each job reports its absence.
  await importSharp().catch(() => {});
  const queue = jobs.values();
  await Promise.all(Array.from({ length }, () => drain(queue, onDone)));
}
