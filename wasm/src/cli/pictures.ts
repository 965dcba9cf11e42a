import { encode } from 'fast-png';
import type { ByteImage } from '../deep.js';
import { importSharp } from '../node/sharp.js';

export type Color = [red: number, green: number, blue: number];

export const hexOf = (color: Color) => `#${Buffer.from(color).toString('hex')}`;

/** A grey or RGBA image as a PNG, a lossless WebP, or a JPEG on white. */
export async function encodeImage({ data, width, height }: ByteImage, format: string): Promise<Uint8Array> {
  const sharp = await importSharp();
  const isGrey = data.length === width * height;
  const image = sharp(data, { raw: { width, height, channels: isGrey ? 1 : 4 } });
  if (format === 'webp') return image.webp({ lossless: true }).toBuffer();
  image.toColourspace(isGrey ? 'b-w' : 'srgb');
  if (format === 'png') return image.png().toBuffer();
  return image.flatten({ background: 'white' }).jpeg({ quality: 92, chromaSubsampling: '4:4:4' }).toBuffer();
}

/** Black for 0, and then hues a golden angle apart. */
export function labelColor(label: number): Color {
  const channel = (third: number) => 150 + 100 * Math.cos(2.4 * (label - 1) - (2 * Math.PI * third) / 3);
  return [0, 1, 2].map((third) => (label ? Math.round(channel(third)) : 0)) as Color;
}

/** A PNG whose samples are the labels: indexed, so that it can be looked at too, or past 255 labels 16-bit. */
export function encodeLabels(
  { labels, width, height }: { labels: Uint8Array | Uint16Array; width: number; height: number },
  palette: Color[],
): Uint8Array {
  const image = { width, height, channels: 1 };
  return palette.length > 256
    ? encode({ ...image, data: labels, depth: 16 })
    : encode({ ...image, data: Uint8Array.from(labels), depth: 8, palette });
}
