// Whether a file's coordinates are those of the upright photo, or of its pixels as they are stored.
import type { Box } from '../../index.js';
import { type Settings, UsageError, invalid } from '../command.js';
import { type Size, swapsSides, turnedSize } from '../orientation.js';
import type { PhotoHeader } from '../photo.js';

export const orientationOption = {
  orientation: { value: 'NAME', help: 'upright or stored: how the boxes see a photo that EXIF turns' },
};

export function checkOrientation({ orientation }: Settings): void {
  if (orientation !== undefined && orientation !== 'upright' && orientation !== 'stored')
    throw new UsageError(`--orientation is '${orientation}'; it must be upright or stored`);
}

/**
 * The EXIF orientation that takes the file's coordinates to the upright photo's.
 * @param stated The size that the file gives, where NaN or 0 is none.
 * @param known What the user, or the tool that wrote the file, is known to mean.
 */
export function orientationOfBoxes(photo: PhotoHeader, stated: Size, boxes: Box[], known: unknown): number {
  const stored = turnedSize(photo, photo.orientation);
  const isStated = ({ width, height }: Size) =>
    (stated.width || width) === width && (stated.height || height) === height;
  if (!isStated(photo) && !isStated(stored))
    throw invalid(
      `upright it is ${photo.width}×${photo.height}, but its annotations say ${stated.width}×${stated.height}`,
    );
  if (known) return known === 'stored' ? photo.orientation : 1;
  if (isStated(photo) || !swapsSides(photo.orientation)) return 1;
  const holdsAll = ({ width, height }: Size) =>
    boxes.every((box) => box.x + box.width < width + 2 && box.y + box.height < height + 2);
  if (holdsAll(photo) !== holdsAll(stored)) return holdsAll(photo) ? 1 : photo.orientation;
  throw invalid(
    `its annotations say ${stated.width}×${stated.height}, which is its size before EXIF turns it, and the boxes fit either way; ` +
      'give --orientation upright if they were drawn on the photo as it is shown, or else --orientation stored',
  );
}
