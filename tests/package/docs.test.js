// Runs each `js` block in the docs that imports the package. It may use the globals below and photo.jpg.
import { mkdirSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { beforeAll, expect, test } from 'vitest';
import { scene } from './scenes.js';
import { root, runInNode } from './support.js';

// Inside the checkout, where the package and sharp can be imported by name.
const folder = join(root, 'build/examples');

const globals = `
  import { readFileSync, writeFileSync } from 'node:fs';
  import { readImage } from 'histocut';
  process.chdir(${JSON.stringify(folder)});
  globalThis.file = new File([readFileSync('photo.jpg')], 'photo.jpg');
  globalThis.image = globalThis.imageData = await readImage(file);
  globalThis.context = { putImageData() {}, getImageData: () => image };
`;

const pages = [...readdirSync(root), ...readdirSync(join(root, 'docs')).map((name) => `docs/${name}`)];
const examples = pages
  .filter((page) => page.endsWith('.md'))
  .flatMap((page) => {
    const text = readFileSync(join(root, page), 'utf8');
    const blocks = [...text.matchAll(/^```js\n(.*?)^```/gms)].filter(([, code]) =>
      code.includes("from 'histocut"),
    );
    return blocks.map((block) => [`${page}:${text.slice(0, block.index).split('\n').length}`, block[1]]);
  });

beforeAll(async () => {
  const { data, width, height } = scene({ width: 300, height: 320, channels: 3 }).image;
  mkdirSync(folder, { recursive: true });
  await sharp(data, { raw: { width, height, channels: 3 } }).toFile(join(folder, 'photo.jpg'));
});

test.each(examples)('the example at %s runs', async (_, code) => {
  const output = await runInNode(`${globals}
    writeFileSync('example.js', ${JSON.stringify(code)});
    await import('./build/examples/example.js');
    console.log('finished');`);
  expect(output).toMatch(/finished\n$/);
});
