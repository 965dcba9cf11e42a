// Seeded images whose right mask is known.

/** Whole numbers from 0 to 255. */
export function randomBytes(seed) {
  let state = seed;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) | 0) >>> 24;
}

/** A warm ellipse on a cool, shaded ground, with a box around it and a stroke on each. */
export function scene({ width = 96, height = 72, channels = 4, noise = 16, seed = 1 } = {}) {
  const random = randomBytes(seed);
  const data = new Uint8Array(width * height * channels).fill(255);
  const truth = new Uint8Array(width * height);
  for (let y = 0, i = 0; y < height; y++) {
    const ground = [40, 70 + (40 * y) / height, 150];
    for (let x = 0; x < width; x++, i++) {
      const inside = ((x + 0.5) / width - 0.5) ** 2 + ((y + 0.5) / height - 0.5) ** 2 < 0.25 ** 2;
      truth[i] = inside ? 255 : 0;
      for (let c = 0; c < Math.min(channels, 3); c++) {
        const value = (inside ? 210 - 75 * c : ground[c]) + (noise * (random() - 128)) / 128;
        data[i * channels + c] = Math.max(0, Math.min(255, value));
      }
    }
  }
  const at = (x, y) => [x * width, y * height];
  return {
    image: { data, width, height },
    truth,
    box: { x: width / 8, y: height / 8, width: width * 0.75, height: height * 0.75 },
    objectStroke: { label: 2, radius: 2, points: [at(0.4, 0.45), at(0.6, 0.55)] },
    backgroundStroke: { label: 1, radius: 2, points: [at(0.05, 0.95), at(0.05, 0.05), at(0.95, 0.05)] },
  };
}

export const click = (label, x, y, radius = 0) => ({ label, radius, points: [[x, y]] });

export const area = (mask) => mask.reduce((count, value) => count + (value ? 1 : 0), 0);

/** Intersection over union. */
export function overlap(a, b) {
  let both = 0;
  let either = 0;
  for (let i = 0; i < a.length; i++) {
    if (a[i] && b[i]) both++;
    if (a[i] || b[i]) either++;
  }
  return both / either;
}
