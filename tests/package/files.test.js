import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { encodeDisparityPng } from '../../wasm/src/files/disparity-png.ts';
import { splitMpo } from '../../wasm/src/files/mpo.ts';
import { encodePfm } from '../../wasm/src/files/pfm.ts';
import { encodePly } from '../../wasm/src/files/ply.ts';
import { toMpo } from './outdoors.js';

const mapOf = (...values) => ({ disparity: Float32Array.of(9, ...values).subarray(1), width: 2, height: 2 });

test('a PFM has its rows from the bottom up, in little-endian floats', () => {
  const file = Buffer.from(encodePfm(mapOf(1.5, -2, 300, 4)));
  expect(file.toString('latin1', 0, 10)).toBe('Pf\n2 2\n-1\n');
  expect([10, 14, 18, 22].map((at) => file.readFloatLE(at))).toEqual([300, 4, 1.5, -2]);
});

test('a disparity PNG holds 256 × disparity, and never the 0 that means unknown', () => {
  const { data, depth } = decode(encodeDisparityPng(mapOf(0, 1.5, 100.25, 256)));
  expect([depth, ...data]).toEqual([16, 1, 384, 25664, 65535]);
});

test.each([-3, 257])('a disparity PNG refuses %d, and offers PFM', (value) => {
  expect(() => encodeDisparityPng(mapOf(0, 1, 2, value))).toThrow(/PFM/);
});

test('a disparity PNG has 0 for a few negative disparities', () => {
  const disparity = new Float32Array(100).fill(2).fill(-1.5, 0, 5);
  expect([...decode(encodeDisparityPng({ disparity, width: 10, height: 10 })).data.subarray(4, 6)]).toEqual([
    0, 512,
  ]);
});

test('an MPO file gives its two views, and a photo with a preview gives none', () => {
  const [first, second] = ['first', 'second'].map((text) => Buffer.from(`\xff\xd8\xff\xda${text}`, 'latin1'));
  const file = toMpo(first, second);
  const views = splitMpo(file);
  expect([views[0].toString('latin1').slice(-5), views[1]]).toEqual(['first', second]);
  for (const other of [toMpo(first, second, 0x010001), first, file.subarray(0, 30), Buffer.alloc(0)])
    expect(splitMpo(other)).toBeUndefined();
  expect(() => splitMpo(file.subarray(0, -second.length))).toThrow('ends before its second view');
});

test('a PLY has a vertex for each point, with or without colours', () => {
  const positions = Float32Array.of(1, 2, 3, 4, 5, 6);
  const [header, body] = Buffer.from(encodePly({ positions, colors: Uint8Array.of(7, 8, 9, 10, 11, 12) }))
    .toString('latin1')
    .split('end_header\n');
  expect(header).toMatch(/element vertex 2\n(property float .\n){3}(property uchar \w+\n){3}$/);
  const second = Buffer.from(body, 'latin1').subarray(15);
  expect([second.readFloatLE(0), second.readFloatLE(8), ...second.subarray(12)]).toEqual([4, 6, 10, 11, 12]);
  expect(encodePly({ positions }).slice(-24)).toEqual(new Uint8Array(positions.buffer));
});
