import { createRequire } from 'node:module';
import { peerPath } from './peers.js';

/** The path of opencv.js's one file. */
export const openCvPath = () => peerPath('@techstark/opencv-js');

/** The `cv` object, ready for use. */
export async function loadOpenCv() {
  return createRequire(import.meta.url)(openCvPath());
}
