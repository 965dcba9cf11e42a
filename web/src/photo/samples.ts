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
  sample('Astronaut', astronaut, 'NASA, public domain', [
    exampleStroke(
      objectLabel,
      '200,50 180,130 210,220 70,290 35,400 70,495 290,500 300,400 400,350 480,400 490,490',
    ),
    exampleStroke(backgroundLabel, '10,290 35,150 90,50'),
    exampleStroke(backgroundLabel, '410,20 395,210 400,300 495,320'),
  ]),
  sample('Coffee', coffee, 'Rachel Michetti, CC0', [
    { x: 68, y: 10, width: 420, height: 384 },
    exampleStroke(objectLabel, '150,110 85,195 130,320 280,385 430,330 478,215 425,135'),
  ]),
  sample('Cat', chelsea, 'Stéfan van der Walt, CC0', [
    exampleStroke(objectLabel, '20,285 20,190 75,130 65,5 200,10 385,0 335,70 345,170 285,295 60,290'),
    exampleStroke(backgroundLabel, '430,20 380,100 372,190 325,290'),
    exampleStroke(backgroundLabel, '12,15 12,100'),
  ]),
  sample('Rocket', rocket, 'SpaceX, public domain', [{ x: 298, y: 118, width: 48, height: 292 }]),
];
