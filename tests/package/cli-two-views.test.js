import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { jsonLines, picture, succeeded, workspace } from './cli-support.js';
import {
  baseline,
  beside,
  focal,
  handHeld,
  height,
  photo,
  toMpo,
  toPng,
  trueMatches,
  width,
} from './outdoors.js';

const files = {
  'a.png': toPng(photo()),
  'b.png': toPng(photo(beside)),
  'held.png': toPng(photo(handHeld)),
  'other.png': toPng(photo({ seed: 1 })),
};
const rig = `--fx ${focal} --baseline ${baseline}`;
const says = (code, message) => ({ code, stderr: expect.stringMatching(message) });
const pointsIn = (ply) => Number(/element vertex (\d+)/.exec(ply.toString('latin1', 0, 100))[1]);

test('an outdoor pair is written in all three formats, and noticed in the wrong order', async () => {
  const { run, read } = await workspace(files);
  expect(await run(`stereo a.png b.png ${rig} -o d.pfm -o d.png -o d.ply`)).toMatchObject(succeeded);
  const [pfm, png, ply] = ['d.pfm', 'd.png', 'd.ply'].map(read);
  const floatAt = (x, y) => pfm.readFloatLE(pfm.length - 4 * ((y + 1) * width - x));
  const { data } = decode(png);
  expect(
    data.every((value, i) => Math.abs(value - 256 * floatAt(i % width, Math.floor(i / width))) <= 1),
  ).toBe(true);
  const matches = trueMatches(beside);
  expect(matches.filter(([x1, y1, x2]) => Math.abs(floatAt(x1, y1) - (x1 - x2)) > 1).length).toBeLessThan(
    0.02 * matches.length,
  );
  // The last points are on the ground, 1.5 m below the camera.
  expect(ply.readFloatLE(ply.length - 15 * 100 + 4)).toBeCloseTo(1.5, 1);

  const swapped = await run('stereo b.png a.png --method sgm --json -o s.pfm');
  expect(swapped).toMatchObject(says(0, /note: b.png: the views seem to be swapped/));
  expect(jsonLines(swapped.stdout)[0].pair.swapped).toBe(true);
  for (const output of ['-o s.png', `${rig} -o s.ply`])
    expect(await run(`stereo b.png a.png --method sgm ${output}`)).toMatchObject(
      says(1, /swapped.*exchange/),
    );
});

test('a 3D camera’s file is corrected, and its points need an offset', async () => {
  const jpeg = (camera) => picture(photo(camera)).jpeg({ quality: 95 }).toBuffer();
  const { run, read } = await workspace({
    'y.mpo': toMpo(await jpeg(), await jpeg({ ...beside, rows: 3, columns: 45 })),
    'one.mpo': jpeg(),
  });
  expect(await run('stereo y.mpo --method sgm')).toMatchObject(says(0, /3\.\d rows out of line/));
  expect(await run(`stereo y.mpo --method sgm ${rig} -o y.ply`)).toMatchObject(says(1, /--disparity-offset/));
  expect((await run(`stereo y.mpo --method sgm ${rig} --disparity-offset 45 -o y.ply`)).code).toBe(0);
  expect(pointsIn(read('y.ply'))).toBeGreaterThan(0.7 * width * height);
  expect(await run('stereo one.mpo')).toMatchObject(says(1, /only one view/));
});

test('rectify makes a pair of hand-held photos in either order', async () => {
  const { run, read } = await workspace(files);
  expect(await run('stereo a.png held.png')).toMatchObject(says(1, /rectify/));
  expect(await run('rectify a.png held.png -o l.png -o pair.json -o r.png')).toMatchObject(succeeded);
  expect(JSON.parse(read('pair.json'))).toMatchObject({
    exchanged: false,
    width: decode(read('l.png')).width,
  });
  expect(await run('stereo l.png r.png --method sgm -o d.png')).toMatchObject(succeeded);

  expect(await run('rectify held.png a.png')).toMatchObject(says(0, /so it gives the left view/));
  expect(read('held.rectified-left.png')).toEqual(read('l.png'));
  expect(read('held.rectified-right.png')).toEqual(read('r.png'));
  expect(await run('rectify a.png other.png')).toMatchObject(says(1, /must overlap/));
  expect(await run('rectify a.png held.png -o l.png')).toMatchObject(says(2, /two pictures/));
});

test('homographies finds the three planes of the yard', async () => {
  const { run, read } = await workspace(files);
  expect(await run('homographies a.png held.png -o h.json -o h.png')).toMatchObject(succeeded);
  const { homographies, matches } = JSON.parse(read('h.json'));
  expect(homographies).toHaveLength(3);
  const { data } = decode(read('h.png'));
  const agreeing = matches.filter(
    ([x, y, , , label]) => data[Math.round(y) * width + Math.round(x)] === label,
  );
  expect(agreeing.length).toBeGreaterThan(0.85 * matches.length);
  expect(await run('homographies a.png other.png')).toMatchObject(says(1, /no plane/));
  expect(await run('homographies a.png held.png --bins 4')).toMatchObject(says(2, /only to .png/));
});

test.each([
  ['stereo a.png b.png --fx 300 -o d.pfm', /--fx applies only to .ply/],
  ['stereo a.png b.png --method sgm --bins 4', /bins is not an option of method 'sgm'/],
  ['planes a.png --depth-scale 0', /depthScale is 0/],
  ['stereo a.png', /needs <left> and <right>/],
])('`%s` is a usage error', async (args, message) => {
  expect(await (await workspace(files)).run(args)).toMatchObject(says(2, message));
});
