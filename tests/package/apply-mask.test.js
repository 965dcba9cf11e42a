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
