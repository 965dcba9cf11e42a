#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';
import { type Invocation, commandHelp, overview, parseArguments } from './arguments.js';
import type { BoxResult } from './coco-boxes.js';
import { planCoco } from './coco.js';
import { type Job, UsageError, invalid } from './command.js';
import { commands } from './commands.js';
import { type Outcome, failureOf, runJobs, serveJobs } from './jobs.js';
import { guardOutputs, writeAtomically } from './outputs.js';
import { planJobs } from './plan.js';
import { Report, printable } from './report.js';

function run(
  jobs: Job[],
  invocation: Invocation,
  report: Report,
  onDone: (job: Job, outcome: Outcome) => void,
) {
  return runJobs(jobs, invocation.jobs, (fraction) => report.progress(fraction), onDone);
}

/** @returns The number of failures. */
async function convertFiles(name: string, invocation: Invocation): Promise<number> {
  const jobs = planJobs(name, commands[name], invocation);
  const claim = guardOutputs(
    jobs.flatMap(({ files }) => Object.values(files).filter((path) => path !== undefined)),
  );
  const report = new Report(jobs.length, invocation);
  const safe = jobs.filter((job) => {
    const conflict = job.outputs.map(claim).find(Boolean);
    if (conflict) report.finish(job, { error: failureOf(invalid(conflict)) });
    return !conflict;
  });
  await run(safe, invocation, report, (job, outcome) => report.finish(job, outcome));
  report.listDoubtful();
  return report.failures;
}

/** @returns The number of failures. An annotation that fails is written as it was. */
async function convertCoco(invocation: Invocation): Promise<number> {
  const { source, output, dataSet, images, jobs, orphans } = await planCoco(invocation);
  const conflict = guardOutputs([source, ...images])(output);
  if (conflict) throw invalid(conflict);
  const report = new Report(jobs.size, invocation);
  for (const { id, image_id } of orphans)
    report.fail(source, `annotation ${id}: no image has the id ${image_id}`);
  await run([...jobs.keys()], invocation, report, (job, outcome) => {
    if ('error' in outcome) return report.finish(job, outcome);
    const { boxes, ...size } = outcome.summary;
    const annotations = jobs.get(job)?.map((annotation, index) => {
      const result = (boxes as BoxResult[])[index];
      if ('error' in result) report.fail(job.files.input, `annotation ${annotation.id}: ${result.error}`);
      else Object.assign(annotation, result);
      return { id: annotation.id, ...result, segmentation: undefined };
    });
    report.finish(job, { summary: { ...size, annotations } });
  });
  await writeAtomically(output, JSON.stringify(dataSet));
  report.note(source, [output]);
  return report.failures;
}

/** @returns The exit code. */
async function main([name = '', ...args]: string[]): Promise<number> {
  const print = (text: string) => (console.log(text), 0);
  const isKnown = Object.hasOwn(commands, name);
  try {
    if (['--help', '-h', 'help'].includes(name)) return print(overview(commands));
    if (['--version', '-v'].includes(name)) {
      return print(JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8')).version);
    }
    if (!name) return (console.error(overview(commands)), 2);
    if (!isKnown)
      throw new UsageError(`there is no command '${name}'; there are ${Object.keys(commands).join(', ')}`);
    const invocation = parseArguments(commands[name], args);
    if (invocation.help) return print(commandHelp(name, commands[name]));
    const failures = await ('coco' in invocation.settings
      ? convertCoco(invocation)
      : convertFiles(name, invocation));
    return failures > 0 ? 1 : 0;
  } catch (error) {
    const failure =
      error instanceof UsageError ? { code: 'usage', message: error.message } : failureOf(error);
    console.error(`histocut: ${printable(failure.message)}`);
    if (args.includes('--json')) print(JSON.stringify({ error: failure }));
    if (!(error instanceof UsageError)) return 1;
    console.error(`See histocut ${isKnown ? `${name} ` : ''}--help`);
    return 2;
  }
}

if (isMainThread) {
  // A reader such as `head` may leave before the batch ends.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
  process.exitCode = await main(process.argv.slice(2));
} else {
  serveJobs();
}
