// Photos of a rendered yard under a clear sky, from any place. The axes are the first camera's, in metres.
import { encode } from 'fast-png';

export const [width, height, focal] = [320, 240, 300];

/** Each is normal · p = offset where it `holds`, and has about `grain` blotches a metre. */
const surfaces = [
  { name: 'ground', normal: [0, 1, 0], offset: 1.5, grain: 4, holds: () => true },
  { name: 'wall', normal: [-0.4, 0, 1], offset: 10, grain: 4, holds: ([, y]) => y > -2 },
  {
    name: 'board',
    normal: [0.3, 0, 1],
    offset: 4,
    grain: 9,
    holds: ([x, y]) => x > -1.6 && x < -0.2 && y > -0.5,
  },
];

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

function hash(x, y, seed) {
  const mixed = Math.imul((x * 73856093) ^ (y * 19349663) ^ (seed * 83492791), 0x9e3779b1);
  return (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 16) / 65536;
}

function blotches(u, v, seed) {
  const [x, y] = [Math.floor(u), Math.floor(v)];
  const along = (row) => hash(x, row, seed) * (1 - (u - x)) + hash(x + 1, row, seed) * (u - x);
  return along(y) * (1 - (v - y)) + along(y + 1) * (v - y);
}

/** Turns a direction by degrees: a roll, and then to the right. */
function turned([x, y, z], { roll = 0, yaw = 0 }) {
  const [[c, s], [cosYaw, sinYaw]] = [roll, yaw].map((angle) =>
    [Math.cos, Math.sin].map((f) => f((angle * Math.PI) / 180)),
  );
  const across = c * x - s * y;
  return [cosYaw * across + sinYaw * z, s * x + c * y, cosYaw * z - sinYaw * across];
}

const axes = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** A camera is `{ at, roll, yaw, zoom, rows, columns }`, where the last two move its picture down and right. */
function optics({ at = [0, 0, 0], zoom = 1, rows = 0, columns = 0, ...turn }) {
  const [right, down, ahead] = axes.map((axis) => turned(axis, turn));
  const centre = [(width - 1) / 2 + columns, (height - 1) / 2 + rows];
  return {
    /** The surface and the point that a pixel shows, or nothing for the sky. */
    trace(x, y) {
      const ray = ahead.map(
        (part, i) => part + (right[i] * (x - centre[0]) + down[i] * (y - centre[1])) / (zoom * focal),
      );
      let nearest;
      for (const surface of surfaces) {
        const distance = (surface.offset - dot(surface.normal, at)) / dot(surface.normal, ray);
        if (!(distance > 0 && distance < (nearest?.distance ?? Infinity))) continue;
        const point = ray.map((part, i) => at[i] + distance * part);
        if (surface.holds(point)) nearest = { surface, point, distance };
      }
      return nearest;
    },
    project(point) {
      const seen = point.map((part, i) => part - at[i]);
      return [right, down].map((axis, i) => centre[i] + (zoom * focal * dot(seen, axis)) / dot(seen, ahead));
    },
  };
}

/** RGBA. Another `seed` is another yard, and `gain` is the exposure. */
export function photo({ seed = 0, gain = 1, ...camera } = {}) {
  const { trace } = optics(camera);
  const data = new Uint8ClampedArray(4 * width * height).fill(255);
  const noiseSeed = Math.round(1000 * (camera.at?.[0] ?? 0)) + 77 + 5000 * seed;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const { surface, point } = trace(x, y) ?? {};
      let colour = [150 + y / 4, 185 + y / 6, 240];
      if (surface) {
        const kind = surfaces.indexOf(surface);
        const [u, v] = [point[0] * surface.grain, point[kind ? 1 : 2] * surface.grain];
        const level = [0.45, 1, 2.1].reduce(
          (sum, scale, i) => sum + 55 * blotches(u * scale, v * scale, 9 * seed + 3 * kind + i),
          0,
        );
        colour = [0, 1, 2].map((channel) => level + ((channel + kind) % 3 === 1 ? 60 : 15));
      }
      const noise = 3 * hash(x, y, noiseSeed);
      data.set(
        colour.map((value) => gain * value + noise),
        4 * (y * width + x),
      );
    }
  }
  return { data, width, height };
}

/** Where a pixel of the first camera is in another, with the name of its surface. Nothing if it is sky or hidden. */
export function follow(camera) {
  const [first, second] = [optics({}), optics(camera)];
  return (x, y) => {
    const { surface, point } = first.trace(x, y) ?? {};
    if (!surface) return undefined;
    const [u, v] = second.project(point);
    const isSeen =
      u >= 0 && v >= 0 && u <= width - 1 && v <= height - 1 && second.trace(u, v)?.surface === surface;
    return isSeen ? { x: u, y: v, surface: surface.name } : undefined;
  };
}

/** Exact matches on a grid, each `[x1, y1, x2, y2]`. */
export function trueMatches(camera) {
  const find = follow(camera);
  const matches = [];
  for (let y = 4; y < height; y += 8) {
    for (let x = 4; x < width; x += 8) {
      const seen = find(x, y);
      if (seen) matches.push([x, y, seen.x, seen.y]);
    }
  }
  return matches;
}

/** The second camera of a rig, and one held in the hand. */
export const baseline = 0.3;
export const beside = { at: [baseline, 0, 0] };
export const handHeld = { at: [0.6, -0.15, 0.15], yaw: -4, roll: 3, gain: 0.8 };

export const toPng = (image) => Buffer.from(encode({ ...image, channels: 4 }));

/** JPEG files joined as an MPO file. The `type` by default is that of a 3D camera's views. */
export function toMpo(first, second, type = 0x020002) {
  const segment = Buffer.alloc(8 + 58);
  segment.writeUInt32BE(0xffe20000 + segment.length - 2);
  segment.write('MPF\0MM\0*', 4);
  const index = segment.subarray(8);
  index.writeUInt32BE(8, 4);
  index.writeUInt16BE(1, 8);
  [0xb0020007, 32, 26].forEach((value, i) => index.writeUInt32BE(value, 10 + 4 * i));
  const firstSize = first.length + segment.length;
  [type, firstSize, 0, 0, type, second.length, firstSize - 10].forEach((value, i) =>
    index.writeUInt32BE(value, 26 + 4 * i),
  );
  return Buffer.concat([first.subarray(0, 2), segment, first.subarray(2), second]);
}
