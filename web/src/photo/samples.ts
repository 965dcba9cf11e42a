import { backgroundLabel, Drawing, type Mark, objectLabel, type Point, type Stroke } from '../canvas/marks';
import type { PhotoEntry } from './photo';
import astronaut from './samples/astronaut.webp';
import chelsea from './samples/chelsea.webp';
import coffee from './samples/coffee.webp';
import rocket from './samples/rocket.webp';

/** One round of Chaikin's corner cutting, which keeps the two ends. */
function rounded(points: Point[]): Point[] {
  return points.flatMap(([x, y], i) =>
    [points[i - 1], points[i + 1]].map(([u, v] = [x, y]): Point => [(3 * x + u) / 4, (3 * y + v) / 4]),
  );
}

/** A smooth stroke along the points of `path`, written as in SVG: `'x,y x,y'`. */
export function exampleStroke(label: number, path: string): Stroke {
  const corners = path.split(' ').map((point) => point.split(',').map(Number) as Point);
  return { label, radius: 3, points: rounded(rounded(rounded(corners))) };
}

function sample(name: string, url: string, credit: string, marks: Mark[]): PhotoEntry {
  const read = async (): Promise<Blob> => (await fetch(url)).blob();
  return { name, credit, thumbnail: url, read, drawing: new Drawing(marks) };
}

/** Photos from scikit-image's data set, each with marks that show a result at once. */
export const samples: [PhotoEntry, ...PhotoEntry[]] = [
  sample('Coffee', coffee, 'Rachel Michetti, CC0', [{ x: 68, y: 10, width: 420, height: 384 }]),
  sample('Astronaut', astronaut, 'NASA, public domain', [
    exampleStroke(objectLabel, '225,40 222,130 215,230 150,320 90,440'),
    exampleStroke(backgroundLabel, '30,230 50,120 110,50'),
  ]),
  sample('Cat', chelsea, 'Stéfan van der Walt, CC0', [
    exampleStroke(objectLabel, '60,250 130,150 220,70 310,110 270,240'),
    exampleStroke(backgroundLabel, '420,40 410,150 400,270'),
  ]),
  sample('Rocket', rocket, 'SpaceX, public domain', [{ x: 298, y: 118, width: 48, height: 292 }]),
];
