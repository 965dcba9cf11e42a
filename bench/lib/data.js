// Loads the benchmark sets, whose cases are folders of files with fixed names.
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readImage } from 'histocut';
import sharp from 'sharp';

/** The folders of a set such as `cutout/grabcut`, in order. With BENCH_EVERY=5, every fifth of them. */
export function caseFolders(data, set) {
  const every = Number(process.env.BENCH_EVERY ?? 1);
  return readdirSync(join(data, set), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => join(data, set, entry.name))
    .sort()
    .filter((_, index) => index % every === 0);
}

/** A byte a pixel, from a grey PNG such as a truth, scribbles or a trimap; undefined if there is no file. */
export async function readPlane(path) {
  if (!existsSync(path)) return undefined;
  const { data, info } = await sharp(path).extractChannel(0).raw().toBuffer({ resolveWithObject: true });
  return { data: new Uint8Array(data), width: info.width, height: info.height };
}

/** Each case of `cutout/<set>`: { name, image, truth, box, click, scribbles, scribbles2 }, as far as it has them. */
export async function loadCutoutSet(data, set) {
  const cases = [];
  for (const folder of caseFolders(data, join('cutout', set))) {
    const path = (file) => join(folder, file);
    const item = {
      name: basename(folder),
      image: await readImage(['image.jpg', 'image.png'].map(path).find(existsSync)),
    };
    for (const name of ['truth', 'scribbles', 'scribbles2'])
      item[name] = (await readPlane(path(`${name}.png`)))?.data;
    if (existsSync(path('box.txt'))) {
      const [x, y, width, height] = readFileSync(path('box.txt'), 'utf8').trim().split(/\s+/).map(Number);
      item.box = { x, y, width, height };
    }
    if (existsSync(path('click.txt')))
      item.click = readFileSync(path('click.txt'), 'utf8').trim().split(/\s+/).map(Number);
    cases.push(item);
  }
  return cases;
}

/** The main object's box in each photo, as fractions of its size. */
export const subjects = {
  'lantern.jpg': [0.14, 0.02, 0.27, 0.64],
  'sign.jpg': [0.07, 0.29, 0.42, 0.5],
  'dahlia.jpg': [0.12, 0.1, 0.58, 0.72],
  'petals.jpg': [0, 0.1, 0.75, 0.9],
};

export async function loadLargePhoto(data, name) {
  const image = await readImage(join(data, 'photos', name));
  const [x, y, width, height] = subjects[name].map(
    (share, i) => share * (i % 2 ? image.height : image.width),
  );
  return { image, box: { x, y, width, height } };
}
