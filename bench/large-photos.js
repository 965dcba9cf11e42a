// `auto` and the editor on the large photos, and on 13-megapixel composites whose truth is known.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import sharp from 'sharp';
import { createEditor, cutout, segment } from './lib/one-thread.js';
import { loadLargePhoto, subjects } from './lib/data.js';
import { printTable, timed } from './lib/report.js';
import { compare } from './lib/scores.js';

const [width, height] = [4160, 3120];

const rawOf = async (picture) => {
  const { data, info } = await picture.raw().toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height };
};

/** A body with twelve bent legs from 3 to 14 pixels wide, in a tint of another photo. */
async function composite(ground, texture, tint, centreX) {
  const legs = Array.from({ length: 12 }, (_, i) => {
    const at = (reach, turn) => `${reach * Math.cos(i * 0.52 + turn)} ${reach * Math.sin(i * 0.52 + turn)}`;
    return `<path d="M0 0Q${at(700, 0)} ${at(850, 0.2)}" stroke-width="${3 + ((i * 5) % 12)}" fill="none"/>`;
  });
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"><g stroke="#000"
    transform="translate(${centreX} 1560)"><ellipse rx="520" ry="400"/>${legs.join('')}</g></svg>`;
  const { data: alpha } = await rawOf(sharp(Buffer.from(svg)).extractChannel(3));
  const [image, { data: fill }] = await Promise.all(
    [ground, texture].map((path) => rawOf(sharp(path).resize(width, height))),
  );
  for (let i = 0; i < image.data.length; i++) {
    const share = alpha[Math.floor(i / 3)] / 255;
    if (share > 0) image.data[i] += share * (0.75 * tint[i % 3] + 0.25 * fill[i] - image.data[i]);
  }
  const box = { x: centreX - 890, y: 670, width: 1780, height: 1780 };
  return { image, truth: alpha.map((value) => (value > 127 ? 255 : 0)), box };
}

async function quarterSizeMask(image, box) {
  const small = await rawOf(sharp(image.data, { raw: { width, height, channels: 3 } }).resize(width / 4));
  const { mask } = await cutout(small, {
    box: Object.fromEntries(Object.entries(box).map(([key, value]) => [key, value / 4])),
  });
  const raw = { width: small.width, height: small.height, channels: 1 };
  const { data } = await rawOf(
    sharp(mask, { raw }).resize(width, height, { kernel: 'linear' }).extractChannel(0),
  );
  return data.map((value) => value >> 7);
}

/** The wasm's memory after one cut, in a process of its own. */
function wasmMegabytes(path, box) {
  const script = `
    import { cutout, readImage } from 'histocut';
    import { wasmMegabytes } from './lib/wasm-memory.js';
    await cutout(await readImage(${JSON.stringify(path)}), { box: ${JSON.stringify(box)} });
    console.log(Math.round(wasmMegabytes()));`;
  return Number(
    execFileSync(process.execPath, ['--input-type=module', '--eval', script], { cwd: import.meta.dirname }),
  );
}

async function timePhoto(data, name) {
  const { image, box } = await loadLargePhoto(data, name);
  const { x, y, width: across, height: down } = box;
  const centre = { label: 2, radius: 8, points: [[x + across / 2, y + down / 2]] };
  const corner = {
    label: 1,
    radius: 8,
    points: [
      [image.width - 50, 50],
      [image.width - 50, image.height - 50],
    ],
  };
  const time = async (work) => (await timed(work)).milliseconds.toFixed(0);
  await cutout(image, { box });
  const editor = await createEditor(image, { box });
  const edge = editor.mask.indexOf(255, Math.round(y + down / 2) * image.width);
  const nick = { label: 1, radius: 8, points: [[(edge % image.width) + 15, Math.floor(edge / image.width)]] };
  const row = {
    megapixels: ((image.width * image.height) / 1e6).toFixed(0),
    'box, ms': await time(() => cutout(image, { box })),
    'strokes, ms': await time(() => cutout(image, { strokes: [centre, corner] })),
    'segment, ms': await time(() => segment(image, { strokes: [centre, corner] })),
    'a click at the edge, ms': await time(() => editor.addStroke(nick)),
    'undo, ms': await time(() => editor.undo()),
    'wasm memory, MB': wasmMegabytes(join(data, 'photos', name), box),
  };
  editor.dispose();
  return row;
}

export default async function benchmark(data) {
  const photo = (name) => join(data, 'photos', name);
  const photos = [];
  for (const name of Object.keys(subjects)) photos.push({ name, ...(await timePhoto(data, name)) });
  printTable('Large photos', photos);

  const rows = [];
  for (const [ground, texture, tint, centreX] of [
    ['lantern.jpg', 'petals.jpg', [220, 120, 40], 2900],
    ['sign.jpg', 'dahlia.jpg', [220, 40, 140], 3100],
    ['dahlia.jpg', 'sign.jpg', [60, 200, 90], 3200],
    ['petals.jpg', 'lantern.jpg', [50, 80, 200], 2080],
    ['sign.jpg', 'petals.jpg', [230, 200, 40], 3100],
    // These lie over the photo's own subject, so the box holds parts of two things.
    ['sign.jpg', 'lantern.jpg', [40, 160, 60], 1200],
    ['swan.jpg', 'dahlia.jpg', [200, 50, 40], 1500],
    ['swan.jpg', 'sign.jpg', [120, 60, 200], 3000],
    ['lantern.jpg', 'dahlia.jpg', [40, 190, 200], 1100],
    ['dahlia.jpg', 'petals.jpg', [240, 230, 90], 1300],
  ]) {
    const { image, truth, box } = await composite(photo(ground), photo(texture), tint, centreX);
    const { result, milliseconds } = await timed(() => cutout(image, { box }));
    rows.push({
      ground,
      'wrong pixels': compare(result.mask, truth).wrong,
      'at quarter size, upsampled': compare(await quarterSizeMask(image, box), truth).wrong,
      ms: milliseconds.toFixed(0),
    });
  }
  printTable('13-megapixel composites', rows);
}
