import { encodeDisparityPng } from '../files/disparity-png.js';
import { encodePfm } from '../files/pfm.js';
import { encodePly } from '../files/ply.js';
import {
  type PointCloudOptions,
  type StereoOptions,
  type StereoRig,
  readImage,
  stereo,
  toDepth,
  toPointCloud,
} from '../index.js';
import { type Command, UsageError, invalid, numbers, summaryOf } from './command.js';

export const cameraOptions = numbers({
  fx: 'The focal length, in pixels',
  fy: 'The vertical one (default: fx)',
  cx: "The principal point (default: the image's centre)",
  cy: 'Its row',
});

export const stereoCommand: Command = {
  purpose: 'Find the disparities of a rectified pair',
  operands: ['left', 'right'],
  companions: [],
  suffix: 'disparity',
  formats: {
    pfm: 'Disparities as floats, as Middlebury stores them',
    png: '16 bits of 256 × disparity, as KITTI stores them: from 0 to 256 only',
    ply: 'A coloured point cloud, given --fx and --baseline',
  },
  options: {
    method: { value: 'NAME', help: 'auto (the default), sgm (the fastest), expansion or slanted' },
    ...numbers({
      'min-disparity': 'The least to search (default: estimated)',
      'max-disparity': 'The greatest, inclusive (default: estimated)',
      smoothness: 'The weight of changes in disparity',
      'data-weight': 'expansion, slanted: the weight of the match',
      'max-iterations': 'Ends the solve early',
      'histogram-weight': 'expansion: the weight of the colour term',
      bins: 'expansion: histogram bins for each colour channel',
      truncation: 'expansion: the step past which the cost stays the same',
      'segment-size': "slanted: a superpixel's side",
      'color-weight': 'slanted: how much alike colours favour one plane',
      'junction-weight': 'slanted: the weight of impossible junctions',
    }),
    'fronto-parallel': { help: 'slanted: every plane faces the camera' },
    ...cameraOptions,
    ...numbers({
      baseline: 'The distance between the cameras, in metres',
      'disparity-offset': "The right camera's cx minus the left one's",
    }),
  },
  examples: [
    'left.png right.png -o disparity.pfm',
    'left.png right.png --max-disparity 64 --fx 720 --baseline 0.54 -o cloud.ply',
    'lefts rights --method sgm --format png -o disparities',
  ],

  check({ fx, baseline }, formats) {
    if (formats.includes('ply') && !(fx && baseline))
      throw new UsageError('a point cloud needs --fx and --baseline');
  },

  async solve({ files, settings }, controls) {
    const { fx, fy, cx, cy, baseline, disparityOffset, ...options } = settings as unknown as StereoOptions &
      StereoRig &
      PointCloudOptions;
    if (!files.right) throw invalid('the second folder has no right view of that name');
    const [left, right] = await Promise.all([readImage(files.input), readImage(files.right)]);
    const result = await stereo(left, right, { ...options, ...controls });
    return {
      summary: summaryOf(result),
      async encode(format) {
        if (format === 'pfm') return encodePfm(result);
        if (format === 'png') return encodeDisparityPng(result);
        const depth = await toDepth(result, { fx, baseline, disparityOffset });
        return encodePly(await toPointCloud(depth, { fx, fy, cx, cy, color: left }));
      },
    };
  },
};
