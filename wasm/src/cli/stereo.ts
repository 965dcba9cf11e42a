import { encodeDisparityPng } from '../files/disparity-png.js';
import { encodePfm } from '../files/pfm.js';
import { encodePly } from '../files/ply.js';
import { guessOffset } from '../files/two-views.js';
import {
  type PointCloudOptions,
  type StereoOptions,
  type StereoRig,
  stereo,
  toDepth,
  toPointCloud,
} from '../index.js';
import {
  type Command,
  type Settings,
  UsageError,
  asUsage,
  invalid,
  numbers,
  refuseAny,
  summaryOf,
} from './command.js';
import { readViews } from './two-views.js';

export const cameraOptions = numbers({
  fx: 'The focal length, in pixels',
  fy: 'The vertical one (default: fx)',
  cx: "The principal point (default: the image's centre)",
  cy: 'Its row',
});

const swapped = 'the views seem to be swapped, so the disparities are negative; exchange the two files';

function split(settings: Settings) {
  const { fx, fy, cx, cy, baseline, disparityOffset, ...options } = settings as unknown as StereoOptions &
    StereoRig &
    PointCloudOptions;
  return { options, rig: { fx, baseline, disparityOffset }, camera: { fx, fy, cx, cy } };
}

export const stereoCommand: Command = {
  purpose: 'Find the disparities of a pair that is rectified, or nearly so',
  operands: ['left', 'right'],
  companions: {},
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
  notes: 'One MPO file may stand for both views. Pass hand-held photos through rectify first.',
  examples: [
    'left.png right.png -o disparity.pfm',
    'left.png right.png --max-disparity 64 --fx 720 --baseline 0.54 -o cloud.ply',
    'lefts rights --method sgm --format png -o disparities',
  ],

  async check(settings, formats) {
    const { options, rig, camera } = split(settings);
    const pixel = { data: new Uint8Array(1), width: 1, height: 1 };
    await asUsage(() => stereo(pixel, pixel, options));
    if (!formats.includes('ply'))
      return refuseAny(settings, [...Object.keys(camera), ...Object.keys(rig)], 'applies only to .ply');
    if (!(rig.fx && rig.baseline)) throw new UsageError('a point cloud needs --fx and --baseline');
    await asUsage(async () =>
      toPointCloud(await toDepth({ ...pixel, disparity: Float32Array.of(1) }, rig), camera),
    );
  },

  async solve({ files, settings }, controls) {
    const { options, rig, camera } = split(settings);
    const [left, right] = await readViews(files);
    const result = await stereo(left, right, { ...options, ...controls });
    const { pair } = result;
    // Cameras that converge can look swapped, and whoever gives an offset knows their rig.
    const isSwapped = pair.swapped && rig.disparityOffset === undefined;
    return {
      summary: summaryOf(result),
      notes: [
        ...(isSwapped ? [swapped] : []),
        ...(pair.misalignment
          ? [`the right view was ${pair.misalignment.toFixed(1)} rows out of line, and was corrected`]
          : []),
      ],
      async encode(format) {
        if (format === 'pfm') return encodePfm(result);
        if (isSwapped) throw invalid(swapped);
        if (format === 'png') return encodeDisparityPng(result);
        const offset = rig.disparityOffset === undefined && guessOffset(result);
        if (offset)
          throw invalid(
            `many disparities are negative, so depth needs --disparity-offset; ${offset} would give the scene a shape`,
          );
        const cloud = await toPointCloud(await toDepth(result, rig), { ...camera, color: left });
        if (cloud.positions.length === 0) throw invalid('no pixel has a depth in front of the camera');
        return encodePly(cloud);
      },
    };
  },
};
