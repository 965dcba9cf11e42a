// The options that the commands which cut have in common.
import { cutWeightChecks } from '../cutout.js';
import { type CutoutOptions, type Mask, cutout, toCocoPolygons, toCocoRle, toPolygons } from '../index.js';
import { type Settings, asUsage, numbers } from './command.js';

export const cutWeightOptions = {
  ...numbers({
    smoothness: 'The weight of the boundary',
    'histogram-weight': 'The weight of the overlap between colours',
    'data-weight': 'The weight of the terms from the network and the marks',
    bins: 'How finely the histograms divide the colours',
    connectivity: '4 or 8 neighbours',
    'max-iterations': 'Ends the solve early',
  }),
  'no-contrast': { help: "A boundary costs the same on and off the image's edges" },
};

export const cutOptions = {
  method: { value: 'NAME', help: 'auto (the default), onecut, grabcut or ftr' },
  ...cutWeightOptions,
};

export const toleranceOption = numbers({
  tolerance: 'How far a polygon may stray from the pixels (default: 1; for SVG, 0)',
});

/** The settings that go to `cutout` or `segment`. */
export function solverOptions(settings: Settings): CutoutOptions {
  const own = Object.entries(settings).filter(([name]) => name === 'method' || name in cutWeightChecks());
  return { ...Object.fromEntries(own), ...(settings.noContrast && { contrast: false }) };
}

/** The rules are the core's, so it is asked to cut a few pixels. */
export async function checkSolverOptions(settings: Settings): Promise<void> {
  const options = solverOptions(settings);
  const [data, width, height] = [new Uint8Array(16), 4, 4];
  if (Object.keys(options).length > 0)
    await asUsage(() =>
      cutout({ data, width, height }, { ...options, box: { x: 1, y: 1, width: 2, height: 2 } }),
    );
  if (settings.tolerance !== undefined)
    await asUsage(() => toPolygons({ mask: data, width, height }, { tolerance: Number(settings.tolerance) }));
}

/** Takes the stairs out of a polygon. */
const usualTolerance = 1;

export function polygonsOf(mask: Mask, settings: Settings): Promise<number[][]> {
  return toCocoPolygons(mask, { tolerance: Number(settings.tolerance ?? usualTolerance) });
}

/** A mask in the form of COCO's that the settings ask for. */
export function segmentationOf(mask: Mask, settings: Settings) {
  return settings.polygons ? polygonsOf(mask, settings) : toCocoRle(mask);
}

export function areaOf({ mask }: Mask): number {
  let area = 0;
  for (let pixel = 0; pixel < mask.length; pixel++) area += mask[pixel] & 1;
  return area;
}
