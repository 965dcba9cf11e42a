import { encodePfm } from '../../../../wasm/src/files/pfm';
import { plyFormat } from '../../depth/exports';
import type { Format } from '../../export/buttons';
import type { Match } from './matcher';
import { cloudOf, type Rig } from './rig';

export const formats: Format<{ name: string; match: Match; rig: Rig }>[] = [
  {
    label: 'Disparity PFM',
    title: 'Every disparity as a float, as Middlebury stores it',
    suffix: 'disparity.pfm',
    write: ({ match }) => encodePfm(match),
  },
  {
    label: '16-bit PNG',
    title: '256 × disparity, as KITTI stores it',
    suffix: 'disparity.png',
    write: async ({ match }) =>
      (await import('../../../../wasm/src/files/disparity-png')).encodeDisparityPng(match),
  },
  plyFormat('A coloured point cloud, in metres', ({ match, rig }) => cloudOf(match, match.pair.left, rig)),
];
