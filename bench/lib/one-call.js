// Times one of calls.js in a process of its own, so that its memory can be told from the others'.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bestTime, calls, loadInput } from './calls.js';
import { inputFolder, sizes } from './patterns.js';

const secondsAllowed = Number(process.env.BENCH_SECONDS ?? 60);

/** Gives { milliseconds, megabytes }, or a `failure`. The memory is the wasm's, inputs included. */
export async function timeCall(data, call, pattern, size, threads = 1) {
  const warmUp = [await inputFolder(data, 'photo', sizes['64×64']), sizes['64×64']];
  const job = JSON.stringify([call, threads, warmUp, [await inputFolder(data, pattern, size), size]]);
  const { stdout, signal } = spawnSync(process.execPath, [import.meta.filename, job], {
    timeout: 1000 * secondsAllowed,
  });
  return signal ? { failure: `over ${secondsAllowed} s` } : JSON.parse(stdout);
}

if (process.argv[1] === import.meta.filename) {
  const { wasmMegabytes } = await import('./wasm-memory.js');
  const api = await import('histocut');
  const [call, threads, ...inputs] = JSON.parse(process.argv[2]);
  let report;
  try {
    for (const [folder, size] of inputs) {
      const input = await loadInput((name) => new Uint8Array(readFileSync(join(folder, name))).buffer, size);

      const work = await calls[call](api, input, threads);
      let megabytes;
      const milliseconds = await bestTime(async () => {
        await work();
        megabytes ??= wasmMegabytes();
      });
      report = { milliseconds, megabytes };
    }
  } catch (error) {
    report = { failure: error.code ?? error.message };
  }
  console.log(JSON.stringify(report));
}
