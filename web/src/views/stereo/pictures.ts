import type { SegmentBoundary, SlantedResult, StereoResult } from 'histocut/worker';

import { mix, paint, rampColour, type Range, type Rgb } from '../../depth/colour-map';

export type Matched = Omit<StereoResult & Partial<SlantedResult>, 'pair'>;

export const boundaryColours: Record<SegmentBoundary['type'], Rgb> = {
  coplanar: [150, 156, 168],
  hinge: [0, 0, 0],
  occlusion: [255, 45, 85],
};

export interface Markings {
  occlusions: boolean;
  boundaries: boolean;
}

/** Gives the colour of the boundary to the right of a pixel, or below it. */
function boundaryFinder({
  segments,
  boundaries = [],
  planes = [],
  width,
}: Matched): (pixel: number) => Rgb | undefined {
  const colours = new Map<number, Rgb>();
  for (const boundary of boundaries) {
    const [a, b] = boundary.segments;
    colours.set(a * planes.length + b, boundaryColours[boundary.type]);
    colours.set(b * planes.length + a, boundaryColours[boundary.type]);
  }
  const between = (pixel: number, neighbour: number): Rgb | undefined => {
    const [a, b] = [segments?.[pixel], segments?.[neighbour]];
    return a === undefined || b === undefined || a === b ? undefined : colours.get(a * planes.length + b);
  };
  return (pixel) =>
    ((pixel + 1) % width ? between(pixel, pixel + 1) : undefined) ?? between(pixel, pixel + width);
}

/** It is black where the left view is transparent. */
export function disparityPicture(
  result: Matched,
  left: ImageData,
  [low, high]: Range,
  markings: Markings,
): ImageData {
  const boundaryAt = markings.boundaries ? boundaryFinder(result) : undefined;
  return paint(result, (pixel) => {
    const hidden = left.data[4 * pixel + 3] === 0 || (markings.occlusions && result.occluded[pixel]);
    const colour: Rgb = hidden ? [0, 0, 0] : rampColour(result.disparity[pixel] ?? 0, low, high);
    const boundary = boundaryAt?.(pixel);
    // Most boundaries are coplanar, and at full strength they would hide the rest.
    return boundary === boundaryColours.coplanar ? mix(colour, boundary, 0.55) : (boundary ?? colour);
  });
}
