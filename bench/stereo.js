// `stereo` in wasm beside OpenCV's native SGBM: bad pixels and processor time, one thread each.
import { join } from 'node:path';
import { stereo } from './lib/one-thread.js';
import { caseFolders } from './lib/data.js';
import { mean, printTable } from './lib/report.js';
import { loadSgbm } from './lib/sgbm.js';
import { badPixels, loadPair, match } from './lib/stereo-pairs.js';

const methods = {
  sgm: { method: 'sgm' },
  slanted: { method: 'slanted' },
  auto: { method: 'auto' },
  'sgm, range estimated': { method: 'sgm', minDisparity: undefined, maxDisparity: undefined },
};
const thesisEnergies = {
  'expansion E1': { method: 'expansion' },
  'expansion E2': { method: 'expansion', histogramWeight: 0 },
};
const slantedTerms = {
  'slanted, no colour': { method: 'slanted', colorWeight: 0 },
  'slanted, no junction': { method: 'slanted', junctionWeight: 0 },
  'slanted, match only': { method: 'slanted', colorWeight: 0, junctionWeight: 0, smoothness: 0 },
  'slanted, fronto-parallel': { method: 'slanted', frontoParallel: true },
};
const sets = [
  {
    name: 'middlebury-v2',
    masks: ['nonocc', 'all', 'disc'],
    block: 3,
    more: { ...thesisEnergies, ...slantedTerms },
  },
  { name: 'middlebury-more', masks: ['nonocc'], block: 3 },
  { name: 'kitti', masks: ['nonocc'], block: 5, more: slantedTerms },
];

/** The exact histogram term of a labelling, over 16³ bins. */
function histogramTerm({ data }, disparity) {
  const counts = new Map();
  disparity.forEach((d, i) => {
    const key = ((d * 16 + (data[4 * i] >> 4)) * 16 + (data[4 * i + 1] >> 4)) * 16 + (data[4 * i + 2] >> 4);
    counts.set(key, (counts.get(key) ?? 0) + 1);
  });
  return [...counts.values()].reduce((total, count) => total - count * Math.log(count), 0);
}

/** The exact E1 energy of the labelling that each of the thesis's energies leads to. */
async function compareEnergies({ name, left, right, maxDisparity }) {
  const row = { pair: name };
  for (const [method, options] of Object.entries(thesisEnergies)) {
    const { energy, disparity } = await stereo(left, right, { minDisparity: 0, maxDisparity, ...options });
    row[method] = (energy.data + energy.smoothness + histogramTerm(left, disparity)).toFixed(0);
  }
  return row;
}

export default async function benchmark(data) {
  const sgbm = loadSgbm();
  for (const { name, masks, block, more } of sets) {
    const pairs = await Promise.all(
      caseFolders(data, join('stereo', name)).map((folder) => loadPair(folder, masks)),
    );
    const rows = [];
    let peerTime;
    const measure = async (method, run) => {
      const results = [];
      for (const pair of pairs) results.push(await run(pair));
      const bad = results.map(({ disparity }, i) => badPixels(pairs[i], disparity));
      const time = mean(results.map(({ milliseconds }) => milliseconds));
      peerTime ??= time;
      rows.push({
        method,
        'bad %': mean(bad.flat()).toFixed(2),
        ms: time.toFixed(0),
        '× SGBM': (time / peerTime).toFixed(1),
        ...Object.fromEntries(
          pairs.map((pair, i) => [pair.name, bad[i].map((value) => value.toFixed(2)).join(' ')]),
        ),
      });
    };
    await measure('SGBM', (pair) => sgbm(pair, block));
    for (const [method, options] of Object.entries({ ...methods, ...more })) {
      if (!method.match(process.env.BENCH_CALLS ?? '')) continue;
      // The first set's first calls wait for the engine's optimising compiler.
      if (name === sets[0].name) await match(pairs.at(-1), options);
      await measure(method, (pair) => match(pair, options));
    }
    printTable(`stereo, ${name} (${masks.join(', ')})`, rows);
    if (name === sets[0].name && !process.env.BENCH_CALLS)
      printTable('The E1 energy', await Promise.all(pairs.map(compareEnergies)));
  }
}
