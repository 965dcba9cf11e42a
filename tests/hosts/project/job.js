// What every host runs. It gives "256 256" if each entry finds the 16×16 square.
import * as direct from 'histocut';
import * as worker from 'histocut/worker';

// Large enough for helper threads to start, where there are any.
const side = 400;
const isInside = (i) => i % side >= 16 && i % side < 32 && i >= 16 * side && i < 32 * side;
const image = {
  data: Uint8Array.from({ length: side * side }, (_, i) => (isInside(i) ? 220 : 30)),
  width: side,
  height: side,
};

async function squareFoundBy({ cutout }) {
  const { mask } = await cutout(image, { box: { x: 8, y: 8, width: 32, height: 32 }, threads: 2 });
  return mask.reduce((score, value, i) => score + (value ? (isInside(i) ? 1 : -1) : 0), 0);
}

export async function job() {
  return (await Promise.all([direct, worker].map((entry) => squareFoundBy(entry).catch(String)))).join(' ');
}
