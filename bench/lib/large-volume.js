// Cuts a 256³ volume in a process of its own, so that its memory can be told from the others'.
// Usage: node large-volume.js <whole | fractions>
import { blob } from './flow-families.js';
import { timed } from './report.js';
import { wasmMegabytes } from './wasm-memory.js';

const { minCut } = await import('histocut');
const capacities = process.argv[2];
const graph = blob({ width: 256, height: 256, depth: 256 }, { fractions: capacities === 'fractions' });
const { milliseconds } = await timed(() => minCut({ ...graph, threads: 1 }));
console.log(JSON.stringify({ capacities, ms: Math.round(milliseconds), MB: Math.round(wasmMegabytes()) }));
