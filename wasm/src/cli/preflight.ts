// What can be known about a batch's files before anything is solved.
import { type Job, invalid } from './command.js';
import { commands } from './commands.js';
import { failureOf } from './jobs.js';
import { statOf } from './outputs.js';
import { readHeader } from './photo.js';
import type { Report } from './report.js';

/** Reports the jobs whose files are missing or malformed, and gives the rest, each with its `pixels`. */
export async function checkInputs(jobs: Job[], report: Report): Promise<Job[]> {
  const sound = [];
  for (const job of jobs) {
    try {
      const header = await readHeader(job.files.input);
      const { width, height, pages } = header;
      const absent = Object.values(job.files).find((path) => path && !statOf(path)?.isFile());
      if (absent) throw invalid(`there is no file ${absent}`);
      if (job.fault) throw invalid(job.fault);
      await commands[job.command].inspect?.(job, header);
      if (pages > 1)
        report.remark(job.files.input, `it has ${pages} pages or frames, of which only the first is used`);
      job.pixels = width * height;
      sound.push(job);
    } catch (error) {
      report.finish(job, { error: failureOf(error) });
    }
  }
  return sound;
}
