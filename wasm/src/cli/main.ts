#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';
import { convertCoco } from './annotations/coco.js';
import { type Invocation, commandHelp, overview, parseArguments } from './arguments.js';
import { UsageError, invalid } from './command.js';
import { commands } from './commands.js';
import { failureOf, runJobs, serveJobs } from './jobs.js';
import { guardOutputs } from './outputs.js';
import { planJobs } from './plan.js';
import { checkInputs } from './preflight.js';
import { Report, printable } from './report.js';

/** Checks all options, inputs and outputs, and only then solves. @returns The number of failures. */
async function convertFiles(name: string, invocation: Invocation): Promise<number> {
  const command = commands[name];
  if ('coco' in invocation.settings) {
    await command.check?.(invocation.settings, ['json'], []);
    return convertCoco(invocation);
  }
  const { jobs, formats, skipped } = planJobs(name, command, invocation);
  await command.check?.(invocation.settings, formats, jobs);
  const inputs = [invocation.settings.classes, ...jobs.flatMap(({ files }) => Object.values(files))];
  const claim = guardOutputs(inputs.filter((path) => typeof path === 'string'));
  const report = new Report(jobs.length, invocation);
  for (const [path, reason] of skipped) report.remark(path, `skipped, since ${reason}`);
  const sound = (await checkInputs(jobs, report)).filter((job) => {
    const conflict = job.outputs.map(claim).find(Boolean);
    if (conflict) report.finish(job, { error: failureOf(invalid(conflict)) });
    return !conflict;
  });

  if (command.survey && sound.length > 1) {
    const found = new Map<string, unknown>();
    // A job whose survey fails will fail again, and is reported then.
    await runJobs(
      sound.map((job) => ({ ...job, isSurvey: true })),
      invocation.jobs,
      report,
      (_, outcome) => {
        for (const item of 'summary' in outcome ? (outcome.summary.found as unknown[]) : [])
          found.set(JSON.stringify(item), item);
      },
    );
    const surveyed = [...found.values()];
    for (const job of sound) job.surveyed = surveyed;
  }
  await runJobs(sound, invocation.jobs, report, (job, outcome) => report.finish(job, outcome));
  report.listDoubtful();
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
    return (await convertFiles(name, invocation)) > 0 ? 1 : 0;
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
