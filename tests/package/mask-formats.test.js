import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { differences, entries, expectRefusal } from './support.js';

const masks = fc
  .tuple(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 1, max: 24 }))
  .chain(([width, height]) =>
    fc
      .array(fc.constantFrom(0, 255), { minLength: width * height, maxLength: width * height })
      .map((values) => ({ mask: Uint8Array.from(values), width, height })),
  );
const forAllMasks = (check) => fc.assert(fc.asyncProperty(masks, check), { seed: 1, numRuns: 30 });

describe.each(entries)(
  '%s',
  (_, { fromCocoRle, fromPolygons, toCocoPolygons, toCocoRle, toPolygons, toSvgPath }) => {
    const frame = { mask: Uint8Array.of(1, 1, 1, 0, 1, 0, 1, 0, 1, 1, 1, 0), width: 4, height: 3 };

    test('writes the RLE that pycocotools does, and reads both forms', async () => {
      const corner = { mask: new Uint8Array(24).fill(255, 23), width: 4, height: 6 };
      expect(await toCocoRle(corner)).toEqual({ size: [6, 4], counts: 'g01' });
      for (const counts of ['g01', [23, 1], Uint32Array.of(23, 1)]) {
        expect(await fromCocoRle({ size: [6, 4], counts })).toEqual(corner);
      }
    });

    test('both forms of polygon fill to exactly the mask, holes included', () =>
      forAllMasks(async (mask) => {
        expect(await fromPolygons(await toPolygons(mask), mask)).toEqual(mask);
        expect(await fromPolygons(await toCocoPolygons(mask), mask)).toEqual(mask);
      }));

    test("COCO's polygons may be fractional, overlap, and reach beyond the image", async () => {
      const polygons = [
        [-5, -5, 2.4, -5, 2.4, 1.6, -5, 1.6],
        [
          [1, 1],
          [9, 1],
          [9, 2],
          [1, 2],
        ],
      ];
      const { mask } = await fromPolygons(polygons, frame);
      expect([...mask].map((value) => value & 1)).toEqual([1, 1, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0]);
      expect(await toCocoPolygons(frame)).toHaveLength(1);
      await expectRefusal(fromPolygons([[0, 0, 1, 1, 2]], frame), 'invalid-input', /an x and a y/);
      await expectRefusal(
        fromPolygons([[0, 0, 1, 1, 2, NaN]], frame),
        'invalid-input',
        /the point \[2, NaN\]/,
      );
    });

    test('RLE round-trips through JSON', () =>
      forAllMasks(async (mask) => {
        expect(await fromCocoRle(JSON.parse(JSON.stringify(await toCocoRle(mask))))).toEqual(mask);
      }));

    test.each([
      [null, /rle is null/],
      [[[0, 0, 4, 0, 4, 4]], /must be \{ size, counts \}/],
      [{ size: [6], counts: 'g01' }, /\[height, width\]/],
      [{ size: [6, 4.5], counts: 'g01' }, /rle.size\[1\] is 4.5/],
      [{ size: [6, 4], counts: 24 }, /rle.counts is 24/],
      [{ size: [6, 4], counts: ['24'] }, /rle.counts\[0\] is '24'/],
      [{ size: [6, 4], counts: [25, -1] }, /run 1 of rle.counts is -1/],
      [{ size: [6, 4], counts: [NaN] }, /is NaN/],
      [{ size: [6, 4], counts: 'g0é' }, /index 2/],
      [{ size: [6, 5], counts: 'g01' }, /covers 24 pixels; rle.size \[6, 5\] has 30/],
    ])('refuses the RLE %j', (rle, message) => expectRefusal(fromCocoRle(rle), 'invalid-input', message));

    test('refuses a huge size, a short mask and a bad tolerance', async () => {
      await expectRefusal(fromCocoRle({ size: [1e5, 1e5], counts: [1e10] }), 'too-large', /400 megapixels/);
      await expectRefusal(toCocoRle({ ...frame, height: 4 }), 'invalid-input', /mask has 12 values/);
      await expectRefusal(toPolygons(frame, { tolerance: NaN }), 'invalid-input', /tolerance is NaN/);
    });

    test('traces holes, and writes them as a path', async () => {
      const polygons = await toPolygons(frame);
      expect(JSON.stringify(polygons)).toBe(
        '[{"outer":[[0,0],[3,0],[3,3],[0,3]],"holes":[[[1,2],[2,2],[2,1],[1,1]]]}]',
      );
      expect(toSvgPath(polygons)).toBe('M0 0H3V3H0ZM1 2H2V1H1Z');
      expect(toSvgPath(await toPolygons({ ...frame, mask: new Uint8Array(12) }))).toBe('');
    });

    test('simplifies stairs into a slope', async () => {
      const mask = Uint8Array.from({ length: 400 }, (_, i) => i % 20 <= i / 20);
      const polygons = await toPolygons({ mask, width: 20, height: 20 }, { tolerance: 1 });
      expect(polygons[0].outer.length).toBeLessThan(7);
      expect(toSvgPath(polygons)).toMatch(/L\d+ \d+/);
    });

    test.each(['nonzero', 'evenodd'])('an SVG renderer draws exactly the mask, with the %s rule', (rule) =>
      forAllMasks(async (mask) => {
        const path = `<path fill-rule="${rule}" d="${toSvgPath(await toPolygons(mask))}"/>`;
        const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${mask.width}" height="${mask.height}">${path}</svg>`;
        expect(differences(await sharp(Buffer.from(svg)).extractChannel(3).raw().toBuffer(), mask.mask)).toBe(
          0,
        );
      }),
    );

    test('toSvgPath lets only finite numbers through', () => {
      const outer = JSON.parse('[[0, 0], [1, 0], [1, "1\\"/>"]]');
      expect(() => toSvgPath([{ outer, holes: [] }])).toThrow(/polygons\[0\].outer\[2\]/);
      expect(() => toSvgPath(Promise.resolve([]))).toThrow(/polygons is a Promise/);
    });
  },
);
