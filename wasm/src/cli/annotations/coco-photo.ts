// The job of one photo of a COCO data set.
import { boxAround, cornersOf } from '../box.js';
import type { Job, Summary } from '../command.js';
import { areaOf, segmentationOf, solverOptions } from '../cut-settings.js';
import { type Size, inverseOf, isMirrored, turned, turnedPoint, turnedSize } from '../orientation.js';
import { readPhoto } from '../photo.js';
import { type Target, cutBoxes } from './cut-boxes.js';
import { orientationOfBoxes } from './frame.js';

export interface CocoPhoto {
  stated: Size;
  targets: Target[];
}

export type BoxResult = { segmentation: unknown; area: number } | { error: string };

/** The size and the masks are as the file's boxes see the photo. */
export async function cutCocoPhoto(
  { files, settings }: Job,
  { stated, targets }: CocoPhoto,
  threads: number | undefined,
): Promise<Summary> {
  const photo = await readPhoto(files.input);
  const orientation = orientationOfBoxes(
    photo,
    stated,
    targets.map(({ box }) => box),
    settings.orientation,
  );
  const size = turnedSize(photo, orientation);
  const upright = targets.map(({ box, rotation = 0 }) => ({
    box:
      orientation === 1
        ? box
        : boxAround(cornersOf(box).map((corner) => turnedPoint(corner, size, orientation))),
    rotation: isMirrored(orientation) ? -rotation : rotation,
  }));
  const boxes: BoxResult[] = await cutBoxes(
    photo,
    upright,
    { ...solverOptions(settings), threads },
    async (cut) => {
      const mask = { ...size, mask: turned(cut.mask as Uint8Array, photo, inverseOf(orientation)) };
      return { segmentation: await segmentationOf(mask, settings), area: areaOf(mask) };
    },
  );
  return { ...size, boxes };
}
