// minCut on drawn families of graphs, beside Boykov and Kolmogorov's solver. Every flow must equal the peer's.
import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { minCut } from 'histocut';
import { nativeTree } from '../scripts/lib/cmake.js';
import { blob, bytesOf, chain, families, listOf } from './lib/flow-families.js';
import { median, printTable, significant, timed } from './lib/report.js';

const runs = 3;
const isChosen = (name) => name.match(process.env.BENCH_CALLS ?? '');

/** The flow, and the least processor time of some runs on one thread. A slow graph is solved once. */
async function inWasm(graph) {
  const best = { milliseconds: Infinity };
  for (let run = 0, spent = 0; run < runs && spent < 2000; run++) {
    const start = process.cpuUsage();
    best.flow = (await minCut({ ...graph, threads: 1 })).flow;
    const { user, system } = process.cpuUsage(start);
    best.milliseconds = Math.min(best.milliseconds, (user + system) / 1000);
    spent += (user + system) / 1000;
  }
  return best;
}

async function compareFamilies() {
  const { folder, env, build } = nativeTree('bench', '-DHISTOCUT_BENCH=ON');
  build('bench_graph_file');
  const file = join(folder, 'graph');
  const natively = (graph, solver) => {
    writeFileSync(file, bytesOf(graph));
    return JSON.parse(
      execFileSync(join(folder, 'bench/native/bench_graph_file'), [file, solver, runs], { env }),
    );
  };
  const rows = [];
  for (const [family, draw] of Object.entries(families).filter(([name]) => isChosen(name))) {
    const graph = draw();
    const list = graph.grid ? listOf(graph) : graph;
    const peer = natively(list, 'bk');
    const cell = ({ flow, milliseconds }) => {
      if (Math.abs(flow - peer.flow) > 1e-11 * flow)
        throw new Error(`${family}: ${flow}, but BK has ${peer.flow}`);
      return `${significant(milliseconds)} (${(peer.milliseconds / milliseconds).toFixed(1)}×)`;
    };
    rows.push({
      family,
      BK: significant(peer.milliseconds),
      'grid, wasm': graph.grid && cell(await inWasm(graph)),
      'list, wasm': cell(await inWasm(list)),
      'list, native': cell(natively(list, 'histocut')),
      'renumbered, wasm': graph.grid && cell(await inWasm(listOf(graph, true))),
    });
  }
  rmSync(file);
  printTable('Families of graphs: processor ms (speed over BK)', rows);
}

async function compareChains() {
  const row = {};
  for (const nodes of [1e5, 1e6]) row[`${nodes} nodes`] = (await inWasm(chain(nodes))).milliseconds;
  const [short, long] = Object.values(row);
  for (const key in row) row[key] = significant(row[key]);
  printTable('A chain fed from one end: processor ms', [{ ...row, ratio: (long / short).toFixed(1) }]);
}

function measureVolumes() {
  const script = join(import.meta.dirname, 'lib/large-volume.js');
  const rows = ['whole', 'fractions'].map((kind) =>
    JSON.parse(execFileSync(process.execPath, [script, kind])),
  );
  printTable('A 256³ volume', rows);
}

async function compareThreads() {
  const square = { width: 2048, height: 2048 };
  const cube = { width: 160, height: 160, depth: 160 };
  const rows = [];
  for (const [name, grid, options] of [
    ['2048², data, strong', square, { smoothness: 300 }],
    ['2048², seeds', square, { seeds: true, noise: 0.2 }],
    ['160³, data, strong', cube, { smoothness: 200 }],
    ['160³, seeds', cube, { seeds: true, noise: 0.2 }],
  ]) {
    const graph = blob(grid, options);
    const times = [[], []];
    for (let run = 0; run < 10; run++)
      times[run % 2].push((await timed(() => minCut({ ...graph, threads: 1 + (run % 2) }))).milliseconds);
    const [one, two] = times.map(median);
    rows.push({ grid: name, one: significant(one), two: significant(two), ratio: (one / two).toFixed(2) });
  }
  printTable('Threads on one grid: ms', rows);
}

export default async function benchmark() {
  // V8 optimises a wasm function only after it has run for a while.
  for (const graph of [blob({ width: 256, height: 256 }, {}), chain(1e5)]) await inWasm(graph);
  if (Object.keys(families).some(isChosen)) await compareFamilies();
  if (isChosen('chain')) await compareChains();
  if (isChosen('volume')) measureVolumes();
  if (isChosen('threads')) await compareThreads();
}
