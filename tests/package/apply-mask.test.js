import { HistocutError, applyMask } from 'histocut';
import { expect, test } from 'vitest';

const mask = { mask: Uint8Array.of(255, 0, 1), width: 3, height: 1 };
const row = (...values) => ({ data: Uint8Array.of(9, ...values).subarray(1), width: 3, height: 1 });

test.each([
  ['grey', row(1, 2, 3), [1, 1, 1, 255, 0, 0, 0, 0, 3, 3, 3, 255]],
  ['RGB', row(1, 2, 3, 4, 5, 6, 7, 8, 9), [1, 2, 3, 255, 0, 0, 0, 0, 7, 8, 9, 255]],
  ['RGBA', row(1, 2, 3, 255, 4, 5, 6, 255, 7, 8, 9, 90), [1, 2, 3, 255, 0, 0, 0, 0, 7, 8, 9, 90]],
])('%s keeps the object and erases the background', (_, image, expected) => {
  const before = image.data.slice();
  expect(applyMask(image, mask)).toEqual({ data: Uint8ClampedArray.from(expected), width: 3, height: 1 });
  expect(image.data).toEqual(before);
});

test.each([
  [row(1, 2), mask, /image.data has 2 bytes/],
  [row(1, 2, 3), { ...mask, width: 1, height: 3 }, /mask is 1×3/],
  [row(1, 2, 3), { ...mask, mask: new Uint8Array(2) }, /mask has 2 values/],
  [row(1, 2, 3), mask.mask, /mask is a Uint8Array; it must be { mask, width, height }/],
])('bad input %# is refused', (image, given, message) => {
  expect(() => applyMask(image, given)).toThrow(HistocutError);
  expect(() => applyMask(image, given)).toThrow(message);
});

const grey = { data: new Uint8Array(41 * 41).fill(100), width: 41, height: 41 };
const dots = (...pixels) => ({ ...grey, mask: grey.data.map((_, i) => pixels.includes(i)) });
const pixelOf = ({ data, width }, x, y) => [...data.subarray(4 * (y * width + x)).slice(0, 4)];

test('a picture is cropped to the object, then padded even beyond the photo, and given a background', () => {
  const picture = applyMask(grey, dots(1, 43), { crop: true, padding: 3, background: '#f80' });
  expect(picture).toMatchObject({ x: -2, y: -3, width: 8, height: 8 });
  expect([pixelOf(picture, 3, 3), pixelOf(picture, 4, 3)]).toEqual([
    [100, 100, 100, 255],
    [255, 136, 0, 255],
  ]);
});

test('an outline covers what is within its width of the object, and the crop has room for it', () => {
  const pixels = [10 * 41 + 12, 20 * 41 + 25, 21 * 41 + 25, 30 * 41 + 9];
  const picture = applyMask(grey, dots(...pixels), { outline: { width: 6, color: 'red' } });
  for (let i = 0; i < 41 * 41; i++) {
    const distance = Math.min(
      ...pixels.map((p) => Math.hypot((p % 41) - (i % 41), Math.floor(p / 41) - Math.floor(i / 41))),
    );
    expect(picture.data[4 * i + 3]).toBe(Math.round(255 * Math.max(0, Math.min(1, 7 - distance))));
  }
  expect(pixelOf(picture, 15, 10)).toEqual([255, 0, 0, 255]);
  expect(applyMask(grey, dots(0), { crop: true, outline: 4 })).toMatchObject({ width: 9, height: 9 });
});

test("a matte's own colours are blended with the background", () => {
  const matte = { alpha: Uint8Array.of(255, 51, 0), image: row(9, 9, 9, 255, 200, 0, 0, 51, 0, 0, 0, 0) };
  expect([...applyMask(row(1, 2, 3), matte, { background: [0, 0, 100] }).data]).toEqual([
    9, 9, 9, 255, 40, 0, 80, 255, 0, 0, 100, 255,
  ]);
});

test.each([
  [{ crop: true }, /no object to crop to/],
  [{ padding: -1 }, /padding is -1/],
  [{ background: 'whit' }, /background is 'whit'/],
  [{ margin: 1 }, /margin is not an option/],
])('the options %o are refused', (options, message) => {
  expect(() => applyMask(grey, dots(), options)).toThrow(message);
});
