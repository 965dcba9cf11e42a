import { encodePly } from '../files/ply.js';
import { type PlaneOptions, fitPlanes, readDepth, readImage, toPointCloud } from '../index.js';
import { type Command, asUsage, numbers, summaryOf } from './command.js';
import { encodeLabels, labelColor } from './pictures.js';
import { cameraOptions } from './stereo.js';

export const planesCommand: Command = {
  purpose: 'Find the planes in a 16-bit depth PNG',
  operands: ['depth'],
  companions: { color: {} },
  suffix: 'planes',
  formats: {
    png: "An indexed image of each pixel's plane, from 1; 0 is none",
    json: 'The planes: normal · p + offset = 0, in metres',
    ply: 'A point cloud, coloured by plane',
  },
  options: {
    color: { value: 'PATH', help: 'A picture registered with the depth, and of its shape' },
    ...cameraOptions,
    ...numbers({
      'depth-scale': 'Units of depth in a metre (default: 1000)',
      noise: 'The deviation of depth in metres (default: estimated)',
      'label-cost': 'The cost of a plane: higher gives fewer',
      'outlier-cost': 'The cost of a pixel on no plane',
      smoothness: 'The weight of boundaries',
      'histogram-weight': 'The weight of the colour term',
      bins: 'Histogram bins for each colour channel',
      'max-iterations': 'Ends the solve early',
      seed: 'For the random proposals',
    }),
  },
  notes: 'Beside frame.png, the file frame.color.jpg is found by name.',
  examples: [
    'depth.png --fx 525 -o planes.png -o planes.json',
    'depth --color rgb --depth-scale 5000 -o planes',
  ],

  check: (settings) =>
    asUsage(() =>
      fitPlanes({ data: new Uint16Array(1), width: 1, height: 1 }, { ...settings, color: undefined }),
    ),

  async solve({ files, settings }, controls) {
    const options = settings as PlaneOptions;
    const depth = await readDepth(files.input);
    const color = files.color ? await readImage(files.color) : undefined;
    const result = await fitPlanes(depth, { ...options, color, ...controls });
    const { planes, intrinsics, noise, labels } = result;
    const palette = Array.from({ length: planes.length + 1 }, (_, label) => labelColor(label));
    return {
      summary: summaryOf(result),
      async encode(format) {
        if (format === 'json') return JSON.stringify({ planes, intrinsics, noise }, null, 2);
        if (format === 'png') return encodeLabels(result, palette);
        const data = new Uint8Array(3 * labels.length);
        labels.forEach((label, pixel) => data.set(palette[label], 3 * pixel));
        const { depthScale } = options;
        return encodePly(await toPointCloud(depth, { ...intrinsics, depthScale, color: { ...depth, data } }));
      },
    };
  },
};
