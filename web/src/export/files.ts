import type { Bytes } from 'histocut/worker';

import type { Size } from '../canvas/geometry';
import { h } from '../ui/dom';

/** Offers `blob` as a download, named after the photo: `cat.jpg` and `mask.png` give `cat-mask.png`. */
export function download(blob: Blob, photoName: string, suffix: string): void {
  const href = URL.createObjectURL(blob);
  h('a', { href, download: `${photoName.replace(/\.[^.]*$/, '')}-${suffix}` }).click();
  // The browser may read the address only after it has asked where to save.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function rgbaPng(image: ImageData): Promise<Blob> {
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  return canvas.convertToBlob();
}

/** A PNG of one byte a pixel, which a canvas cannot write: grey, or indices into `palette`. */
export async function bytePng(data: Bytes, { width, height }: Size, palette?: number[][]): Promise<Blob> {
  const { encode } = await import('fast-png');
  const png = encode({ data, width, height, channels: 1, depth: 8, ...(palette && { palette }) });
  return new Blob([png as Uint8Array<ArrayBuffer>], { type: 'image/png' });
}
