import { rectify } from '../index.js';
import { type Command, UsageError } from './command.js';
import { formatOf } from './outputs.js';
import { encodeImage } from './pictures.js';
import { readViews } from './two-views.js';

const picturesAmong = (outputs: string[]) => outputs.filter((path) => formatOf(path) !== 'json');

export const rectifyCommand: Command = {
  purpose: 'Make two photos of a still scene a pair that stereo takes',
  operands: ['first', 'second'],
  companions: {},
  suffix: 'rectified',
  pictures: ['left', 'right'],
  formats: {
    png: 'The left view, and with a second -o the right; blank parts are transparent',
    webp: 'The same, without loss',
    json: 'The homography from each photo to its view',
  },
  options: {},
  notes: 'The photos may be in either order, or in one MPO file.',
  examples: ['a.jpg b.jpg -o left.png -o right.png', 'a.jpg b.jpg -o left.png -o right.png -o pair.json'],

  check(_settings, _formats, jobs) {
    if (jobs.some(({ outputs }) => ![0, 2].includes(picturesAmong(outputs).length)))
      throw new UsageError('rectify writes two pictures: give -o for the left view, and again for the right');
  },

  async solve({ files, outputs }, controls) {
    const [first, second] = await readViews(files);
    const asGiven = await rectify(first, second, controls);
    const { left, right, homographies, matches, rowError } = asGiven.swapped
      ? await rectify(second, first, { threads: controls.threads })
      : asGiven;
    const summary = {
      width: left.width,
      height: left.height,
      homographies,
      matches,
      rowError,
      exchanged: asGiven.swapped,
    };
    return {
      summary,
      notes: asGiven.swapped
        ? ['the second photo was taken to the left of the first, so it gives the left view']
        : [],
      encode: (format, path) =>
        format === 'json'
          ? JSON.stringify(summary, null, 2)
          : encodeImage(path === picturesAmong(outputs)[0] ? left : right, format),
    };
  },
};
