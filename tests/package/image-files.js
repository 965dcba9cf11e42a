// One picture, saved in the ways that people save pictures.
import sharp from 'sharp';

export const width = 48;
export const height = 32;
const quadrants = [
  [200, 60, 50],
  [70, 160, 80],
  [60, 90, 170],
  [220, 210, 200],
];

const quadrantAt = (x, y) => quadrants[(x < width / 2 ? 0 : 1) + (y < height / 2 ? 0 : 2)];
const pixels = Array.from({ length: width * height }, (_, i) => quadrantAt(i % width, Math.floor(i / width)));
const picture = () => sharp(Uint8Array.from(pixels.flat()), { raw: { width, height, channels: 3 } });

/** The RGBA bytes in the middle of each quadrant, and what they should be. */
export const probes = [
  [12, 8],
  [36, 8],
  [12, 24],
  [36, 24],
].map(([x, y]) => ({
  offset: 4 * (y * width + x),
  colour: [...quadrantAt(x, y), 255],
}));

/** The picture stored so that this EXIF orientation makes it upright. */
async function oriented(orientation) {
  const inverse = { 6: 8, 8: 6 }[orientation] ?? orientation;
  const tagged = await picture().withMetadata({ orientation: inverse }).png().toBuffer();
  const stored = await sharp(tagged).autoOrient().png().toBuffer();
  return sharp(stored).withMetadata({ orientation }).jpeg({ quality: 95 });
}

const encoders = {
  PNG: () => picture().png(),
  'palette PNG': () => picture().png({ palette: true }),
  'interlaced PNG': () => picture().png({ progressive: true }),
  '16-bit PNG': () => picture().toColourspace('rgb16').png(),
  'Display P3 PNG': () => picture().withIccProfile('p3').png(),
  'progressive JPEG': () => picture().jpeg({ progressive: true, quality: 95 }),
  WebP: () => picture().webp({ quality: 95 }),
};
for (let orientation = 1; orientation <= 8; orientation++) {
  encoders[`JPEG with orientation ${orientation}`] = () => oriented(orientation);
}

/** Pairs of a name and a file's bytes. */
export const files = await Promise.all(
  Object.entries(encoders).map(async ([name, encode]) => [name, await (await encode()).toBuffer()]),
);

export const cmykJpeg = await picture()
  .withIccProfile('cmyk')
  .toColourspace('cmyk')
  .jpeg({ quality: 95 })
  .toBuffer();

const noise = sharp({
  create: { width: 200, height: 200, channels: 3, noise: { type: 'gaussian', mean: 128, sigma: 30 } },
});
const firstHalf = (bytes) => bytes.subarray(0, bytes.length >> 1);
export const brokenFiles = [
  ['truncated.jpg', firstHalf(await noise.clone().jpeg().toBuffer())],
  ['truncated.png', firstHalf(await noise.clone().png().toBuffer())],
  ['notes.jpg', Buffer.from('not an image')],
  ['empty.png', Buffer.alloc(0)],
];

/** The largest error at the probes. */
export const colourError = (data) =>
  Math.max(
    ...probes.flatMap(({ offset, colour }) => colour.map((value, c) => Math.abs(data[offset + c] - value))),
  );
