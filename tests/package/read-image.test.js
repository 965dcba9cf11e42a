import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { readImage } from 'histocut';
import sharp from 'sharp';
import { afterAll, expect, test } from 'vitest';
import { brokenFiles, cmykJpeg, colourError, files, height, width } from './image-files.js';
import { expectRefusal } from './support.js';

const folder = mkdtempSync(join(tmpdir(), 'histocut-'));
afterAll(() => rmSync(folder, { recursive: true }));

function save(name, bytes) {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

test.each([...files, ['CMYK JPEG', cmykJpeg]])('a %s comes upright, in sRGB', async (name, bytes) => {
  const image = await readImage(bytes);
  expect([image.width, image.height, image.data.length]).toEqual([width, height, 4 * width * height]);
  expect(colourError(image.data)).toBeLessThan(name.startsWith('CMYK') ? 40 : 6); // Inks have a small gamut.
});

test('grey with alpha becomes RGBA', async () => {
  const png = await sharp(Uint8Array.of(50, 128), { raw: { width: 1, height: 1, channels: 2 } })
    .toColourspace('b-w')
    .png()
    .toBuffer();
  expect([...(await readImage(png)).data]).toEqual([50, 50, 50, 128]);
});

test('a path, a URL, a Blob and every kind of bytes give the same pixels', async () => {
  const [[, bytes]] = files;
  const path = save('été à Paris [1].PNG', bytes);
  const padded = Uint8Array.of(0, ...bytes, 0);
  const expected = await readImage(bytes);
  for (const source of [
    path,
    pathToFileURL(path),
    new Blob([bytes]),
    padded.subarray(1, -1),
    padded.slice(1, -1).buffer,
  ]) {
    expect(await readImage(source)).toEqual(expected);
  }
});

test.each(brokenFiles)('%s is refused by name', async (name, bytes) => {
  await expectRefusal(readImage(save(name, bytes)), 'invalid-input', name);
  await expectRefusal(readImage(new File([bytes], name)), 'invalid-input', name);
});

test('a missing file, and a source of the wrong kind, are refused', async () => {
  await expectRefusal(readImage(join(folder, 'missing.jpg')), 'invalid-input', /missing.jpg.*no such file/);
  await expectRefusal(readImage(42), 'invalid-input', /source is 42/);
});
