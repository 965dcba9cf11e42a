import { describeHomographies } from '../files/two-views.js';
import { fitHomographies, matchFeatures } from '../index.js';
import { type Command, asUsage, invalid, numbers, refuseAny, summaryOf } from './command.js';
import { formatOf } from './outputs.js';
import { encodeLabels, labelColor } from './pictures.js';
import { readViews } from './two-views.js';

export const homographiesCommand: Command = {
  purpose: 'Find the planes between two photos',
  operands: ['first', 'second'],
  companions: {},
  suffix: 'homographies',
  formats: {
    json: "Each plane's homography, and the matches as x1, y1, x2, y2 and label",
    png: "An indexed image of each pixel's plane in the first photo, from 1; 0 is none",
  },
  options: numbers({
    noise: 'The least deviation of a right match, in pixels',
    'label-cost': 'The cost of a plane: higher gives fewer',
    'outlier-cost': 'The cost of a match on no plane',
    smoothness: 'The weight of neighbouring matches on different planes',
    'histogram-weight': 'png: the weight of the colour term',
    bins: 'png: histogram bins for each colour channel',
    'max-iterations': 'Ends the solve early',
    seed: 'For the random proposals',
  }),
  notes: 'One MPO file may stand for both photos.',
  examples: ['a.jpg b.jpg -o planes.json -o planes.png', 'firsts seconds -o planes'],

  async check(settings, formats) {
    if (!formats.includes('png')) refuseAny(settings, ['histogramWeight', 'bins'], 'applies only to .png');
    await asUsage(() => fitHomographies([], settings));
  },

  async solve({ files, settings, outputs }, controls) {
    const [left, right] = await readViews(files);
    const { matches } = await matchFeatures(left, right, { threads: controls.threads });
    const views = outputs.some((path) => formatOf(path) === 'png') && { left, right };
    const result = await fitHomographies(matches, { ...settings, ...views, ...controls });
    const { homographies, labels, pixelLabels = new Uint16Array() } = result;
    if (homographies.length === 0)
      throw invalid(
        `the photos have ${labels.length} points in common, and no plane; they must overlap, and show some detail`,
      );
    const palette = Array.from({ length: homographies.length + 1 }, (_, label) => labelColor(label));
    const size = { width: left.width, height: left.height };
    return {
      summary: { ...summaryOf(result), ...size, matches: labels.length },
      encode: (format) =>
        format === 'json'
          ? JSON.stringify(describeHomographies(matches, result))
          : encodeLabels({ labels: pixelLabels, ...size }, palette),
    };
  },
};
