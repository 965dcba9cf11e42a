import { pictureOf, release } from '@element/picture';
import { HistocutError, rectify, stereo } from 'histocut/worker';

import { readTwoPhotos, twoPhotos, type TwoPhotos } from '../../depth/two-photos';
import { reduced } from '../../photo/photo';

/** Two views that `stereo` takes. */
export interface Pair extends TwoPhotos {
  /** Whether the files were in the other order. */
  wasExchanged?: boolean;
  /** Whether the views are warped copies of the files, so that no calibration holds for them. */
  wasRectified?: boolean;
}

/** Photos are reduced to this before they are rectified. Hand-held ones seldom agree any more finely. */
const rectifiedPixels = 2e6;

async function withinPixels(image: ImageData, pixels: number): Promise<ImageData> {
  if (image.width * image.height <= pixels) return image;
  const picture = await pictureOf(image);
  const copy = reduced(picture, pixels);
  release(picture);
  return copy;
}

async function rectified({ name, ...photos }: TwoPhotos): Promise<Pair> {
  const first = await withinPixels(photos.left, rectifiedPixels);
  const second = await withinPixels(photos.right, rectifiedPixels);
  const asGiven = await rectify(first, second);
  const { left, right } = asGiven.swapped ? await rectify(second, first) : asGiven;
  return { ...twoPhotos(name, left, right), wasExchanged: asGiven.swapped, wasRectified: true };
}

export function exchanged(pair: Pair): Pair {
  return { ...pair, left: pair.right, right: pair.left, wasExchanged: !pair.wasExchanged };
}

/** Puts the views in order, and rectifies them if they need it. It rejects what is no pair. */
export async function readPair(files: File[]): Promise<Pair> {
  const photos = await readTwoPhotos(files);
  try {
    // With one disparity to search, this does little but check the pair.
    const { pair } = await stereo(photos.left, photos.right, {
      method: 'sgm',
      minDisparity: 0,
      maxDisparity: 0,
    });
    return pair.swapped ? exchanged(photos) : photos;
  } catch (error) {
    const needsRectifying =
      error instanceof HistocutError && (error.code === 'too-large' || /\brectify\b/.test(error.message));
    if (needsRectifying) return rectified(photos);
    throw error;
  }
}
