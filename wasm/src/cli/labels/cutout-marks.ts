// Scribbles as the marks of a cut-out: 1 for background and 2 for object.
import { color } from '../../color.js';
import { type Settings, invalid } from '../command.js';
import type { Photo } from '../photo.js';
import { type Color, hexOf } from '../pictures.js';
import { readScribbles } from './scribbles.js';
import { colorDistance } from './strokes.js';

/** The colours of labels 1 and 2. */
export const markColors = ({ backgroundColor = 'red', objectColor = 'green' }: Settings) => [
  color(backgroundColor, '--background-color').slice(0, 3) as Color,
  color(objectColor, '--object-color').slice(0, 3) as Color,
];

/** At full saturation and brightness, so that any editor's green is green. Greys become black or white. */
function pure(paint: Color): Color {
  const [low, high] = [Math.min(...paint), Math.max(...paint)];
  const stretch = (value: number) =>
    high - low < 48 ? 255 * (high >> 7) : (255 * (value - low)) / (high - low);
  return paint.map(stretch) as Color;
}

export async function readMarks(path: string, photo: Photo, settings: Settings): Promise<Uint8Array> {
  const { objectColor, backgroundColor } = settings;
  const { marks, classes } = await readScribbles(path, photo, !!(objectColor ?? backgroundColor));
  const refuse = (what: string) =>
    invalid(
      `${path} has ${what}. Paint the object ${objectColor ?? 'green'} and the background ${backgroundColor ?? 'red'}, ` +
        'name other colours with --object-color and --background-color, or store 0 (unmarked), 1 (background) and 2 (object)',
    );
  const colors = markColors(settings).map(pure);
  const labels = classes.map(({ number, color: paint }) => {
    if (!paint && (number === 1 || number === 2)) return number;
    if (!paint) throw refuse(`the value ${number}`);
    const [background, object] = colors.map((named) => colorDistance(pure(paint), named));
    if (Math.min(background, object) > 140 || background === object)
      throw refuse(`strokes in ${hexOf(paint)}`);
    return background < object ? 1 : 2;
  });
  return marks.map((mark) => mark && labels[mark - 1]);
}
