import { type DecodedDepth, readDepth, toPointCloud } from 'histocut/worker';

import { paint, rampColour, type Range } from '../../depth/colour-map';
import { motorcycle } from '../../depth/motorcycle';
import type { Input } from '../../depth/source';
import { decodePhoto } from '../../photo/photo';

export interface Frame extends Input {
  depth: DecodedDepth;
  /** At the depth's size. */
  color?: ImageData;
}

function frameOf(name: string, { data, width, height }: DecodedDepth): Frame {
  // Many sensors write the greatest value where they have no reading.
  return {
    name,
    depth: { data: data.map((value) => (value === 0xffff ? 0 : value)), width, height },
    width,
    height,
  };
}

export function depthPicture({ depth }: Frame, [near, far]: Range): ImageData {
  return paint(depth, (pixel) => (depth.data[pixel] ? rampColour(depth.data[pixel], far, near) : [0, 0, 0]));
}

export async function withColour(frame: Frame, file: Blob): Promise<Frame> {
  const photo = await decodePhoto(file);
  for (let alpha = 3; alpha < photo.data.length; alpha += 4) photo.data[alpha] = 255;
  // A cloud with a point for every pixel has the photo's colours at the depth's size, if the two have one shape.
  const everywhere = { ...frame.depth, data: new Uint16Array(frame.depth.data.length).fill(1) };
  const { colors = [] } = await toPointCloud(everywhere, { color: photo });
  const color = paint(frame, (i) => [colors[3 * i] ?? 0, colors[3 * i + 1] ?? 0, colors[3 * i + 2] ?? 0]);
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
