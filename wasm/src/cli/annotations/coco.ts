// `cutout --coco`: gives the boxes of a COCO data set their masks, and keeps finished work whenever it stops.
import { constants } from 'node:os';
import type { Invocation } from '../arguments.js';
import { invalid } from '../command.js';
import { runJobs } from '../jobs.js';
import { guardOutputs, statOf, writeAtomically } from '../outputs.js';
import { checkInputs } from '../preflight.js';
import { Report } from '../report.js';
import { jsonOf, numberOf, textOf } from '../text.js';
import type { BoxResult } from './coco-photo.js';
import { planCoco, unfinishedKey } from './coco-plan.js';

/** The least time between two writes of unfinished work. A large file waits until writing takes a twentieth of the time. */
const saveEveryMilliseconds = 10_000;

/** @returns The number of failures. An annotation that fails is written as it was. */
export async function convertCoco(invocation: Invocation): Promise<number> {
  const { source, output, dataSet, unfinished, paths, jobs, faults, drawn } = planCoco(invocation);
  const conflict = guardOutputs([source, ...paths])(output);
  if (conflict) throw invalid(conflict);
  const report = new Report(jobs.size, invocation);
  for (const fault of faults) report.fail(source, fault);
  if (drawn > 0)
    report.remark(
      source,
      `${drawn} of its annotations keep the segmentation that they have; --replace cuts those too`,
    );
  if (unfinished.done.length > 0)
    report.remark(output, `going on after the ${unfinished.done.length} photos that it has`);
  const sound = await checkInputs([...jobs.keys()], report);

  const save = (isComplete: boolean) =>
    writeAtomically(output, jsonOf({ ...dataSet, [unfinishedKey]: isComplete ? undefined : unfinished }));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.once(signal, () => {
      if (unfinished.done.length > 0) {
        save(false);
        report.remark(
          output,
          `it has ${unfinished.done.length} photos so far; run the same command to go on`,
        );
      }
      process.exit(128 + constants.signals[signal]);
    });
  }
  let hasCut = false;
  let nextSave = performance.now() + saveEveryMilliseconds;
  await runJobs(sound, invocation.jobs, report, (job, outcome) => {
    const planned = jobs.get(job);
    if ('error' in outcome || !planned) return report.finish(job, outcome);
    const { boxes, ...size } = outcome.summary;
    const results = boxes as BoxResult[];
    const annotations = planned.annotations.map((annotation, index) => {
      const result = results[index];
      if ('error' in result)
        report.fail(job.files.input, `annotation ${textOf(annotation.id)}: ${result.error}`);
      else Object.assign(annotation, result);
      return {
        id: typeof annotation.id === 'object' ? textOf(annotation.id) : annotation.id,
        ...result,
        segmentation: undefined,
      };
    });
    if ((numberOf(planned.image.width) || size.width) !== size.width) {
      Object.assign(planned.image, size);
      report.remark(job.files.input, `its size is now ${size.width}×${size.height}, as its boxes see it`);
    }
    hasCut ||= results.some((result) => !('error' in result));
    if (results.every((result) => !('error' in result))) unfinished.done.push(planned.place);
    report.finish(job, { summary: { ...size, annotations } });
    const start = performance.now();
    if (start < nextSave || !hasCut) return;
    save(false);
    nextSave = start + Math.max(saveEveryMilliseconds, 20 * (performance.now() - start));
  });
  // A run in which everything failed must not replace the output of one that worked.
  if (!hasCut && report.failures > 0 && statOf(output)) return report.failures;
  save(true);
  report.note(source, [output]);
  return report.failures;
}
