import { readFile } from 'node:fs/promises';
import { splitMpo } from '../files/mpo.js';
import { type RgbaImage, readImage } from '../index.js';
import { type Job, invalid } from './command.js';

/** Two files' pictures, or the two in one MPO file. */
export async function readViews({ input, right }: Job['files']): Promise<[RgbaImage, RgbaImage]> {
  const sources = right === undefined ? splitMpo(new Uint8Array(await readFile(input))) : [input, right];
  if (!sources) throw invalid('it holds only one view; give the other as a second file');
  return Promise.all([readImage(sources[0]), readImage(sources[1])]);
}
