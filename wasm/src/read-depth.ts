import { contentsOf } from '#decode';
import { limits } from '#limits';
import * as check from './check.js';
import { decodeError, sourceName } from './decode-error.js';
import { HistocutError } from './error.js';
import { importPng } from './import-png.js';

/** A file's contents anywhere; a path in Node. */
export type DepthSource = Blob | ArrayBuffer | ArrayBufferView | string | URL;

export interface DecodedDepth {
  data: Uint16Array<ArrayBuffer>;
  width: number;
  height: number;
}

/** A PNG's size stands at a fixed place, so a huge one is refused before it is inflated. */
function requireSize(name: string, bytes: Uint8Array): void {
  const header = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const [width, height] = [header.getUint32(16), header.getUint32(20)];
  const limit = limits.fit.depthPixels;
  if (width * height > limit) {
    throw new HistocutError(
      'too-large',
      `${name} is ${width}×${height}; the limit is ${limit / 1e6} megapixels`,
    );
  }
}

/** Decodes a 16-bit grey PNG with all its bits, which a canvas would cut to 8. Transparent pixels become 0. */
export async function readDepth(source: DepthSource): Promise<DecodedDepth> {
  check.nothingAfter(arguments, 1);
  const name = sourceName(source);
  const refuse = (fault: string) =>
    new HistocutError('invalid-input', `${name} ${fault}; depth must be a 16-bit grey PNG`);
  try {
    const [contents, png] = await Promise.all([contentsOf(source), importPng()]);
    const bytes = new Uint8Array(contents);
    if (!png.hasPngSignature(bytes)) throw refuse('is not a PNG');
    requireSize(name, bytes);
    const { data, width, height, depth, channels, transparency } = png.decode(bytes, { checkCrc: true });
    if (depth !== 16) throw refuse(`is a picture with ${depth}-bit samples`);
    if (channels === 1 && !transparency) return { data: data as DecodedDepth['data'], width, height };
    // Editors save grey with an alpha channel, or as three equal ones.
    const grey = new Uint16Array(width * height);
    for (let pixel = 0, at = 0; pixel < grey.length; pixel++, at += channels) {
      if (channels > 2 && (data[at] !== data[at + 1] || data[at] !== data[at + 2]))
        throw refuse('is in colour');
      // Without an alpha channel, a tRNS chunk may name one value as transparent.
      const isTransparent = channels % 2 ? data[at] === transparency?.[0] : data[at + channels - 1] === 0;
      grey[pixel] = isTransparent ? 0 : data[at];
    }
    return { data: grey, width, height };
  } catch (error) {
    throw error instanceof HistocutError ? error : decodeError(source, error);
  }
}
