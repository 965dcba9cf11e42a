import { type Picture, over } from './picture.js';

/** Each pixel's distance along its column to the nearest that is at least half opaque, up to `far`. */
function columnDistances({ words, width }: Picture, far: number): Uint16Array {
  const distances = new Uint16Array(words.length);
  for (let i = 0; i < words.length; i++)
    distances[i] = words[i] < 0 ? 0 : i < width ? far : Math.min(far, distances[i - width] + 1);
  for (let i = words.length - width - 1; i >= 0; i--)
    distances[i] = Math.min(distances[i], distances[i + width] + 1);
  return distances;
}

/**
 * Lays a sticker's outline under the picture: a colour wherever the object is within `reach` pixels.
 * Distances are exact, by the lower envelope of parabolas along each row (Felzenszwalb and Huttenlocher 2012).
 */
export function addOutline(picture: Picture, reach: number, color: readonly number[]): void {
  const { words, width, height } = picture;
  const far = Math.ceil(reach) + 1;
  const distances = columnDistances(picture, far);
  const solid = over(0, color);
  // The envelope's parabolas: each one's column, its height there, and where it becomes the lowest.
  const [columns, heights, starts] = [0, 1, 2].map(() => new Float64Array(width));
  for (let row = 0; row < height * width; row += width) {
    let count = 0;
    for (let x = 0; x < width; x++) {
      const distance = distances[row + x];
      const isBuried =
        distance === 0 && x > 0 && x + 1 < width && (words[row + x - 1] & words[row + x + 1]) < 0;
      if (distance === far || isBuried) continue;
      let start = -Infinity;
      for (; count > 0; count--) {
        const last = columns[count - 1];
        start = (distance * distance - heights[count - 1]) / (2 * (x - last)) + (x + last) / 2;
        if (start > starts[count - 1]) break;
      }
      columns[count] = x;
      heights[count] = distance * distance;
      starts[count++] = start;
    }
    for (let x = 0, k = 0; count > 0 && x < width; x++) {
      const word = words[row + x];
      if (word >>> 24 === 255) continue;
      while (k + 1 < count && starts[k + 1] < x) k++;
      const square = word < 0 ? 0 : (x - columns[k]) * (x - columns[k]) + heights[k];
      if (square >= far * far) continue;
      const cover = Math.min(1, reach + 1 - Math.sqrt(square));
      if (cover > 0) words[row + x] = word === 0 && cover === 1 ? solid : over(word, color, cover);
    }
  }
}
