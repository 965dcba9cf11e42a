import { type DecodedDepth, readDepth, readImage } from 'histocut/worker';

import { motorcycle } from '../../depth/motorcycle';
import type { Input } from '../../depth/source';
import { formatSize } from '../../ui/format';

export interface Frame extends Input {
  depth: DecodedDepth;
  color?: ImageData;
}

function frameOf(name: string, depth: DecodedDepth): Frame {
  return { name, depth, width: depth.width, height: depth.height };
}

export async function withColour(frame: Frame, file: Blob): Promise<Frame> {
  const color = await readImage(file);
  if (color.width !== frame.width || color.height !== frame.height) {
    throw new Error(
      `The photo is ${formatSize(color)} and the depth is ${formatSize(frame)}. They must be aligned, and of one size.`,
    );
  }
  return { ...frame, color };
}

export async function sampleFrame(): Promise<Frame> {
  const [depth, photo] = await Promise.all([motorcycle.depth().then(readDepth), motorcycle.left()]);
  return withColour({ ...frameOf(motorcycle.name, depth), credit: motorcycle.credit }, photo);
}

/** A depth image and perhaps its photo, in either order. */
export async function readFrame(files: File[]): Promise<Frame> {
  if (files.length > 2) throw new Error(`There are ${String(files.length)} files.`);
  const [frame, depthFile] = await Promise.any(
    files.map(async (file) => [frameOf(file.name, await readDepth(file)), file] as const),
  ).catch((failure: unknown) => {
    throw new Error((failure as AggregateError).errors.map((error: Error) => error.message).join('. '));
  });
  const photo = files.find((file) => file !== depthFile);
  return photo ? withColour(frame, photo) : frame;
}
