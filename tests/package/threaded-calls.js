// Each function that uses threads, on input large enough for them. It runs in Node and in pages.
import { click, scene } from './scenes.js';

function checksum(array) {
  const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
  return bytes.reduce((hash, byte) => (Math.imul(hash, 31) + byte) | 0, 0);
}

export async function solveAll(api, threads) {
  const { image, box, objectStroke, backgroundStroke } = scene({ width: 900, height: 700, noise: 120 });
  const mask = await api.cutout(image, { box, threads });
  const editor = await api.createEditor(image, { box, threads });
  await editor.addStroke(click(2, 690, 350, 20));
  editor.dispose();
  const left = scene({ width: 200, height: 150, noise: 120 }).image;
  const right = { ...left, data: left.data.slice().copyWithin(0, 5 * 4) };
  return [
    mask.mask,
    editor.mask,
    (await api.matte(image, { mask, threads })).image.data,
    (await api.segment(image, { strokes: [objectStroke, backgroundStroke], threads })).labels,
    (await api.stereo(left, right, { threads })).disparity,
  ].map(checksum);
}
