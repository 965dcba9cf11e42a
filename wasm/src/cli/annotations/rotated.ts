import type { ByteImage } from '../../deep.js';
import { type Box, type CutoutOptions, type Mask, cutout } from '../../index.js';
import { invalid } from '../command.js';

/** The background that is kept around the box, as a share of its longer side. */
const margin = 0.25;

/** One channel between the centres of pixels. Beyond the image it is that of the border. */
function bilinear(
  { data, width, height }: ByteImage,
  channels: number,
  channel: number,
  x: number,
  y: number,
): number {
  const [u, v] = [Math.min(Math.max(x - 0.5, 0), width - 1), Math.min(Math.max(y - 0.5, 0), height - 1)];
  const [across, down] = [u % 1, v % 1];
  const at = ((v - down) * width + u - across) * channels + channel;
  const [right, below] = [across > 0 ? channels : 0, down > 0 ? width * channels : 0];
  const top = data[at] + across * (data[at + right] - data[at]);
  return top + down * (data[at + below] + across * (data[at + below + right] - data[at + below]) - top);
}

/** Cuts a copy of the RGBA photo in which the box stands straight, and turns the mask back. */
export async function cutRotated(
  photo: ByteImage,
  box: Box,
  degrees: number,
  options: CutoutOptions,
): Promise<Mask> {
  const longer = Math.max(box.width, box.height);
  if (!(Math.min(box.width, box.height) > 1 && longer < 2 * Math.hypot(photo.width, photo.height)))
    throw invalid(`a rotated box of ${box.width}×${box.height} must be in pixels, and within the photo`);
  const rim = Math.ceil(margin * longer);
  const [width, height] = [Math.ceil(box.width) + 2 * rim, Math.ceil(box.height) + 2 * rim];
  const [centreX, centreY] = [box.x + box.width / 2, box.y + box.height / 2];
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];

  const data = new Uint8ClampedArray(4 * width * height);
  for (let at = 0, v = 0.5 - height / 2; at < data.length; v++) {
    for (let u = 0.5 - width / 2; u < width / 2; u++) {
      for (let c = 0; c < 4; c++)
        data[at++] = bilinear(photo, 4, c, centreX + u * cos - v * sin, centreY + u * sin + v * cos);
    }
  }
  const straight = { ...box, x: (width - box.width) / 2, y: (height - box.height) / 2 };
  const cut = {
    data: (await cutout({ data, width, height }, { ...options, box: straight })).mask,
    width,
    height,
  };

  const mask = new Uint8Array(photo.width * photo.height);
  for (let pixel = 0, y = 0.5 - centreY; pixel < mask.length; y++) {
    for (let x = 0.5 - centreX, end = pixel + photo.width; pixel < end; x++, pixel++) {
      const [u, v] = [x * cos + y * sin, y * cos - x * sin];
      const isInside = 2 * Math.abs(u) < box.width && 2 * Math.abs(v) < box.height;
      if (isInside && bilinear(cut, 1, 0, u + width / 2, v + height / 2) > 127) mask[pixel] = 255;
    }
  }
  return { mask, width: photo.width, height: photo.height };
}
