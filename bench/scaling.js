// How each call's time and memory grow with the size of a photo, and what hard patterns do to them.
import { calls } from './lib/calls.js';
import { timeCall } from './lib/one-call.js';
import { patterns, sizes } from './lib/patterns.js';
import { printTable, significant } from './lib/report.js';

/** Calls whose limits are below 24 megapixels, or that would take minutes there. */
const notForPhotos = /stereo|fitPlanes|minCut|minimize|ftr/;
/** These take most of a minute at 3 megapixels. */
const slow = /expansion|ftr/;

export default async function benchmark(data) {
  const cell = async (call, pattern, size) => {
    const { milliseconds, megabytes, failure } = await timeCall(data, call, pattern, sizes[size]);
    return failure ?? `${significant(milliseconds)} (${megabytes.toFixed(0)})`;
  };
  const [growth, hard] = [[], []];
  for (const call of Object.keys(calls).filter((name) => name.match(process.env.BENCH_CALLS ?? ''))) {
    const row = { call };
    for (const size of Object.keys(sizes)) {
      if (size !== '24 MP' || !notForPhotos.test(call)) row[size] = await cell(call, 'photo', size);
    }
    growth.push(row);
    for (const size of slow.test(call) ? ['0.3 MP'] : ['0.3 MP', '3 MP']) {
      hard.push({ call, size });
      for (const pattern of patterns.slice(1)) hard.at(-1)[pattern] = await cell(call, pattern, size);
    }
  }
  printTable('A photo at four sizes, one thread: ms (MB)', growth);
  printTable('Hard patterns, one thread: ms (MB)', hard);
}
