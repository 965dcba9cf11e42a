// Runs jobs, in this thread or in several.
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

/** About the most memory that a thread takes, with its decoder and encoder. Stereo and the published methods need most. */
function bytesFor({ command, settings, pixels = 0 }: Job): number {
  const isLean =
    ['cutout', 'segment', 'annotate'].includes(command) && (settings.method ?? 'auto') === 'auto';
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
