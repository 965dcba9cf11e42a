import type { OpenOptions } from '@element/index';

/** For each sample photo, its labels and their boxes: x, y, width and height. */
const examples: Record<string, Record<string, [number, number, number, number][]>> = {
  Astronaut: {
    astronaut: [[15, 10, 355, 502]],
    helmet: [[275, 340, 232, 172]],
    shuttle: [[352, 0, 118, 290]],
  },
  Coffee: {
    saucer: [[72, 65, 412, 328]],
    cup: [[168, 14, 246, 296]],
    spoon: [[322, 62, 106, 268]],
  },
  Cat: {
    cat: [[0, 0, 410, 300]],
    eyes: [
      [132, 82, 78, 66],
      [292, 112, 56, 48],
    ],
    nose: [[228, 220, 70, 48]],
  },
  Rocket: { rocket: [[304, 122, 36, 288]] },
};

/** A first state that shows a result at once, if the name is a sample's. */
export function example(name: string): OpenOptions {
  const labels = Object.entries(examples[name] ?? {});
  return {
    names: Object.fromEntries(labels.map(([label], i) => [i + 1, label])),
    boxes: labels.flatMap(([, boxes], i) =>
      boxes.map(([x, y, width, height]) => ({ label: i + 1, x, y, width, height })),
    ),
  };
}
