import type { ViewEntry } from '../shell/view';

/** The tabs, in order. Each view is a folder that is fetched when it is first opened. */
export const views: [ViewEntry, ...ViewEntry[]] = [
  { id: 'cutout', title: 'Cut out', load: () => import('./cutout') },
  { id: 'compare', title: 'Compare', load: () => import('./compare') },
  { id: 'segment', title: 'Segment', load: () => import('./segment') },
  { id: 'stereo', title: 'Stereo', load: () => import('./stereo') },
  { id: 'planes', title: 'Planes', load: () => import('./planes') },
  { id: 'homographies', title: 'Homographies', load: () => import('./homographies') },
];
