// Depth images and matches with known models. It runs in browsers too.

function generator(seed) {
  let state = 12345 + 7919 * seed;
  const uniform = () => (state = (state * 48271) % 2147483647) / 2147483647;
  return { uniform, normal: () => 2 * (uniform() + uniform() + uniform() - 1.5) };
}

const unit = (vector) => vector.map((value) => value / Math.sqrt(vector.reduce((sum, v) => sum + v * v, 0)));

/** Two walls and a floor, largest first, each in its own grey. `noise` is in metres at 1 m, and grows with z². */
export function room({ width = 320, noise = 0.0015, seed = 0 } = {}) {
  const height = width * 0.75;
  const camera = { fx: 0.8 * width, fy: 0.9 * width, cx: 0.48 * width, cy: 0.53 * height };
  const planes = [
    { normal: unit([-0.3, 0.1, -1]), offset: 3 },
    { normal: unit([1, 0, -0.3]), offset: 1.7 },
    { normal: unit([0, -1, -0.1]), offset: 1.1 },
  ];
  const { uniform, normal } = generator(seed);
  const data = new Uint16Array(width * height);
  const [truth, grey] = [new Uint8Array(data.length), new Uint8Array(data.length)];
  for (let i = 0; i < data.length; i++) {
    const [x, y] = [((i % width) - camera.cx) / camera.fx, (Math.floor(i / width) - camera.cy) / camera.fy];
    const inverses = planes.map(({ normal: n, offset }) => -(n[0] * x + n[1] * y + n[2]) / offset);
    const nearest = inverses.indexOf(Math.max(...inverses));
    grey[i] = 70 + 50 * nearest + 15 * normal();
    if (uniform() < 0.05) continue;
    data[i] = Math.round(1000 / (inverses[nearest] + noise * normal()));
    truth[i] = nearest + 1;
  }
  return {
    depth: { data, width, height },
    options: { ...camera, color: { data: grey, width, height } },
    planes,
    truth,
  };
}

/** In views of 640×480: 30% of the matches move by shifts[0], 20% by shifts[1], and the rest are wrong. */
export function matchScene(count = 300) {
  const { uniform, normal } = generator(1);
  const shifts = [
    [20, 4],
    [-15, 0],
  ];
  const matches = new Float64Array(4 * count);
  const truth = new Uint16Array(count);
  for (let i = 0; i < count; i++) {
    const [x, y] = [640 * uniform(), 480 * uniform()];
    truth[i] = i % 2 ? 0 : x < 384 ? 1 : 2;
    const shift = shifts[truth[i] - 1];
    const seen = shift
      ? [x + shift[0] + normal() / 2, y + shift[1] + normal() / 2]
      : [640 * uniform(), 480 * uniform()];
    matches.set([x, y, ...seen], 4 * i);
  }
  return { matches, truth, shifts };
}
