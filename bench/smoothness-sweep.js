// Figures 3.1 and 3.2 of Nilsson 2015, over a whole set: the three energies of its equation 3.1 from seeds, on 4
// neighbours with a plain Potts term and 32³ bins. It redraws docs/images/smoothness-sweep.svg.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cutout, evaluateEnergy } from './lib/one-thread.js';
import { loadCutoutSet } from './lib/data.js';
import { importPeer } from './lib/peers.js';
import { mean, printTable } from './lib/report.js';
import { compare } from './lib/scores.js';

const methods = ['onecut', 'grabcut', 'ftr'];
const thesis = { bins: 32, connectivity: 4, contrast: false };

async function measure(cases, smoothness) {
  const runs = [];
  for (const { image, truth, scribbles2: marks } of cases) {
    const own = [];
    for (const method of methods) {
      const result = await cutout(image, { ...thesis, smoothness, marks, method });
      const { total } = await evaluateEnergy(image, result, { ...thesis, smoothness, method: 'grabcut' });
      own.push({ method, jaccard: compare(result.mask, truth).iou, energy: total / truth.length });
    }
    const least = Math.min(...own.map(({ energy }) => energy));
    runs.push(...own.map((run) => ({ ...run, lowest: run.energy === least ? 1 : 0 })));
  }
  return methods.map((method) => {
    const average = (key) =>
      Number(mean(runs.filter((run) => run.method === method).map((run) => run[key])).toFixed(3));
    return {
      λ: smoothness,
      method,
      jaccard: average('jaccard'),
      energy: average('energy'),
      lowest: average('lowest'),
    };
  });
}

async function draw(rows) {
  const Plot = await importPeer('@observablehq/plot');
  const { document } = (await importPeer('linkedom')).parseHTML('<html><body></body></html>');
  const panels = Object.entries({
    jaccard: 'Jaccard score',
    energy: 'GrabCut energy a pixel',
    lowest: 'Share of images where its energy is lowest',
  }).map(([y, label], i) => {
    const series = { x: 'λ', y, z: 'method' };
    const marks = [
      Plot.line(rows, { ...series, stroke: 'method', marker: true }),
      Plot.text(
        i === 1 ? rows : [],
        Plot.selectFirst({ ...series, text: 'method', fill: 'method', textAnchor: 'start', dx: 4, dy: -12 }),
      ),
    ];
    const panel = Plot.plot({
      document,
      width: 320,
      height: 240,
      marginTop: 28,
      x: { type: 'log', base: 2, tickFormat: String },
      y: { label, grid: true },
      marks,
    });
    return `<g transform="translate(${320 * i})">${panel.outerHTML}</g>`;
  });
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 960 240"><rect width="960" height="240" fill="#fff"/>${panels.join('')}</svg>\n`;
  writeFileSync(join(import.meta.dirname, '../docs/images/smoothness-sweep.svg'), svg);
}

export default async function benchmark(data) {
  const cases = await loadCutoutSet(data, 'grabcut');
  const rows = [];
  for (const smoothness of [0.5, 1, 2, 4, 8, 16, 32]) rows.push(...(await measure(cases, smoothness)));
  printTable('The three published methods against λ', rows);
  await draw(rows);
}
