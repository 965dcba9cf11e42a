// Runs jobs, in this thread or in several.
import { once } from 'node:events';
import { availableParallelism, totalmem } from 'node:os';
import { Worker, parentPort } from 'node:worker_threads';
import { limits } from '#limits';
import { HistocutError } from '../error.js';
import { importSharp } from '../node/sharp.js';
import type { Controls } from '../types.js';
import { cutCocoPhoto } from './annotations/coco-photo.js';
import type { Job, Summary } from './command.js';
import { commands } from './commands.js';
import { formatOf, writeAtomically } from './outputs.js';
import type { Report } from './report.js';

export type Failure = { code: string; message: string };
export type Outcome =
  { summary: Summary; faults?: string[] | undefined; notes?: string[] | undefined } | { error: Failure };

export function failureOf(error: unknown): Failure {
  return { code: error instanceof HistocutError ? error.code : 'failed', message: (error as Error).message };
}

async function runJob(job: Job, controls: Controls): Promise<Outcome> {
  try {
    if (job.coco) return { summary: await cutCocoPhoto(job, job.coco, controls.threads) };
    if (job.isSurvey) return { summary: { found: await commands[job.command].survey?.(job) } };
    const { summary, faults, notes, encode } = await commands[job.command].solve(job, controls);
    const contents = await Promise.all(job.outputs.map(async (path) => encode(formatOf(path), path)));
    for (const [index, path] of job.outputs.entries()) writeAtomically(path, contents[index]);
    return { summary, faults, notes };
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

/** Takes jobs from `queue` to one thread. If the thread dies, only its job fails; if it cannot start, this thread does the job. */
async function drain(queue: Iterable<Job>, onDone: (job: Job, outcome: Outcome) => void): Promise<void> {
  let worker: Worker | undefined;
  for (const job of queue) {
    let hasStarted = !!worker;
    const listening = new AbortController();
    try {
      worker ??= new Worker(new URL(import.meta.url)).once('online', () => (hasStarted = true));
      worker.postMessage(job);
      const exit = once(worker, 'exit', listening).then(([status]) =>
        Promise.reject(new Error(`its thread exited with status ${status}`)),
      );
      const [outcome] = await Promise.race([once(worker, 'message', listening), exit]);
      listening.abort();
      onDone(job, outcome as Outcome);
    } catch (error) {
      if (listening.signal.aborted) throw error;
      worker = undefined;
      onDone(job, hasStarted ? { error: failureOf(error) } : await runJob(job, { threads: 1 }));
    }
  }
  await worker?.terminate();
}

/** About the most memory that a thread takes, with its decoder and encoder. Stereo and the published methods need most. */
function bytesFor({ command, settings, pixels = 0 }: Job): number {
  const isLean = commands[command].isLean && (settings.method ?? 'auto') === 'auto';
  return 150e6 + pixels * (isLean ? 50 : 250);
}

/** A container may see many more cores than it has memory for. */
function threadsFor(jobs: Job[]): number {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  const largest = jobs.reduce((most, job) => Math.max(most, bytesFor(job)), 0);
  return Math.min(availableParallelism(), limits.threads.byDefault, Math.floor((0.75 * memory) / largest));
}

/** @param threads For all jobs together. */
export async function runJobs(
  jobs: Job[],
  threads: number | undefined,
  report: Report,
  onDone: (job: Job, outcome: Outcome) => void,
): Promise<void> {
  const length = Math.min(threads ?? threadsFor(jobs), jobs.length);
  if (length <= 1) {
    const onProgress = (fraction: number) => report.progress(fraction);
    const controls = { onProgress, threads: threads && Math.min(threads, limits.threads.most) };
    for (const job of jobs) onDone(job, await runJob(job, controls));
    return;
  }
  // The main thread must hold sharp's library, or it is unloaded when a thread ends.
  await importSharp();
  const queue = jobs.values();
  await Promise.all(Array.from({ length }, () => drain(queue, onDone)));
}
