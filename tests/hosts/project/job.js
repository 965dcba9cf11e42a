// What every host runs. It gives "256 256" if each entry finds the 16×16 square.
import * as direct from 'histocut';
import * as worker from 'histocut/worker';

const isInside = (i) => i % 48 >= 16 && i % 48 < 32 && i >= 16 * 48 && i < 32 * 48;
const image = {
  data: Uint8Array.from({ length: 48 * 48 }, (_, i) => (isInside(i) ? 220 : 30)),
  width: 48,
  height: 48,
};

async function squareFoundBy({ cutout }) {
  const { mask } = await cutout(image, { box: { x: 8, y: 8, width: 32, height: 32 } });
  return mask.reduce((score, value, i) => score + (value ? (isInside(i) ? 1 : -1) : 0), 0);
}

export async function job() {
  return (await Promise.all([direct, worker].map((entry) => squareFoundBy(entry).catch(String)))).join(' ');
}
