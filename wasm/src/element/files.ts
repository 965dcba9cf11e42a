import { applyMask, type Editor, HistocutError, type LabelEditor } from 'histocut/worker';

import { labelRgb } from './label-colors.js';
import type { BlobOptions } from './types.js';
import { isCutout, pixelsOf, type Work } from './work.js';

function refuse(message: string): never {
  throw new HistocutError('invalid-input', message);
}

/** A canvas would premultiply the colours of soft pixels, and cannot write greys or a palette. */
export async function pngOf(
  data: Uint8Array | Uint8ClampedArray,
  { width, height }: { width: number; height: number },
  palette?: number[][],
): Promise<Blob> {
  const { encode } = await import('../png.js');
  const channels = data.length / (width * height);
  const png = encode({ data, width, height, channels, depth: 8, ...(palette && { palette }) });
  return new Blob([png as Uint8Array<ArrayBuffer>], { type: 'image/png' });
}

/** A copy of the mask or the labels as of this moment. It refuses one that holds nothing. */
export async function pixelsNow(work: Work): Promise<Uint8Array> {
  const pixels = await work.atThisMoment(() => pixelsOf(work.editor).slice());
  if (pixels.every((label) => label === 0)) refuse('nothing is marked, so the file would be blank');
  return pixels;
}

async function labelsFile(work: Work, editor: LabelEditor): Promise<Blob> {
  const labels = await pixelsNow(work);
  let highest = 0;
  for (let i = 0; i < labels.length; i++) highest = Math.max(highest, labels[i] ?? 0);
  return pngOf(
    labels,
    editor,
    Array.from({ length: highest + 1 }, (_, label) => labelRgb(label)),
  );
}

async function cutoutFile(work: Work, editor: Editor, options: BlobOptions): Promise<Blob> {
  const { type = 'image/png', quality, soft, mask: asMask, ...finish } = options;
  if (!/^image\/(png|jpeg|webp)$/.test(type))
    refuse(`type is '${type}'; it must be image/png, image/jpeg or image/webp`);
  const [mask, matte] = await Promise.all([pixelsNow(work), soft ? editor.matte() : undefined]);
  if (asMask) return pngOf(matte?.alpha ?? mask, editor);
  if (type === 'image/jpeg') finish.background ??= 'white';
  const image = applyMask(work.image, matte ?? { ...editor, mask }, finish);
  if (type === 'image/png') return pngOf(image.data, image);
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  const blob = await canvas.convertToBlob({ type, quality });
  if (blob.type !== type) throw new HistocutError('unsupported', `this browser cannot write ${type}`);
  return blob;
}

/** `shown` is how the screen finishes the picture, which `options` may overrule. */
export function fileOf(work: Work, options: BlobOptions, shown: BlobOptions): Promise<Blob> {
  const { editor } = work;
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  const hasPicture = isCutout(editor) && !options.mask;
  const allowed = isCutout(editor) ? ['mask', 'soft'] : ['mask'];
  const stray = given.find(([name, value]) => !allowed.includes(name) && value !== 'image/png');
  if (!hasPicture && stray)
    refuse(`${stray[0]} does not apply to a PNG of ${isCutout(editor) ? 'a mask' : 'labels'}`);
  return work.export(() =>
    isCutout(editor)
      ? cutoutFile(work, editor, { ...(hasPicture && shown), ...Object.fromEntries(given) })
      : labelsFile(work, editor),
  );
}
