import { fitHomographies, type HomographiesResult, matchFeatures } from 'histocut/worker';

import type { Labelled } from '../../depth/plane-colours';
import type { TwoPhotos } from '../../depth/two-photos';
import { type Control, timed } from '../../ui/jobs';

export interface Fit extends HomographiesResult {
  name: string;
  photos: TwoPhotos;
  matches: Float32Array;
  /** The first photo's pixels. */
  pixels: Labelled;
  milliseconds: number | undefined;
}

/** Matches the photos' features, and finds the planes among those. */
export async function fitPhotos(photos: TwoPhotos, control: Control): Promise<Fit> {
  const { name, left, right, width, height } = photos;
  const result = await timed(control, async ({ signal, onProgress }) => {
    const { matches } = await matchFeatures(left, right, {
      signal,
      onProgress: (done) => onProgress(done / 3),
    });
    const fit = await fitHomographies(matches, {
      left,
      right,
      signal,
      onProgress: (done) => onProgress((1 + 2 * done) / 3),
    });
    return { ...fit, matches };
  });
  const labels = result.pixelLabels ?? new Uint16Array(width * height);
  return { ...result, name, photos, pixels: { labels, count: result.homographies.length, width, height } };
}

/** The matches' coordinates, x1 y1 x2 y2, each with its label. */
export function labelledMatches({ matches, labels }: Fit): { points: number[]; label: number }[] {
  return Array.from(labels, (label, i) => ({ points: [...matches.subarray(4 * i, 4 * i + 4)], label }));
}
