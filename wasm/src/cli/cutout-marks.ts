// What `cutout` is told about the object: a box, scribbles and a prior.
import { type Box, type Image, type Prior, readImage } from '../index.js';
import { type Settings, UsageError, invalid } from './command.js';
import type { Color } from './pictures.js';
import { colorDistance, hexOf, readScribbles } from './scribbles.js';

/** From four numbers, in a list or in a text. */
export function boxFrom(given: unknown): Box | undefined {
  const fields: unknown = typeof given === 'string' ? given.match(/[^\s,;[\]]+/g) : given;
  if (!Array.isArray(fields) || fields.length !== 4) return undefined;
  const values = fields.map((field) => Number(String(field) || NaN));
  const [x, y, width, height] = values;
  return values.every(Number.isFinite) ? { x, y, width, height } : undefined;
}

const namedColors = new Map(
  Object.entries({
    red: 'ff0000',
    green: '00ff00',
    blue: '0000ff',
    yellow: 'ffff00',
    white: 'ffffff',
    black: '000000',
  }),
);

function colorFrom(text: string): Color {
  const hex = namedColors.get(text.toLowerCase()) ?? /^#?([\da-f]{6})$/i.exec(text)?.[1];
  if (!hex)
    throw new UsageError(
      `the colour '${text}' must be like #ff8800, or one of ${[...namedColors.keys()].join(', ')}`,
    );
  return [...Buffer.from(hex, 'hex')] as Color;
}

/** The colours of labels 1 and 2. */
export const markColors = ({ backgroundColor = 'red', objectColor = 'green' }: Settings) =>
  [backgroundColor, objectColor].map((text) => colorFrom(String(text)));

/** At full saturation and brightness, so that any editor's green is green. Greys become black or white. */
function pure(color: Color): Color {
  const [low, high] = [Math.min(...color), Math.max(...color)];
  const stretch = (value: number) =>
    high - low < 48 ? 255 * (high >> 7) : (255 * (value - low)) / (high - low);
  return color.map(stretch) as Color;
}

export async function readMarks(path: string, photo: Image, settings: Settings): Promise<Uint8Array> {
  const { objectColor, backgroundColor } = settings;
  const { marks, brushes } = await readScribbles(path, photo, !!(objectColor ?? backgroundColor));
  const refuse = (what: string) =>
    invalid(
      `${path} has ${what}. Paint the object ${objectColor ?? 'green'} and the background ${backgroundColor ?? 'red'}, ` +
        'name other colours with --object-color and --background-color, or store 0 (unmarked), 1 (background) and 2 (object)',
    );
  if (!brushes) {
    const wrong = marks.find((mark) => mark > 2);
    if (wrong) throw refuse(`the value ${wrong}`);
    return marks;
  }
  const colors = markColors(settings).map(pure);
  const labels = brushes.map((brush) => {
    const [background, object] = colors.map((color) => colorDistance(pure(brush), color));
    if (Math.min(background, object) > 140 || background === object)
      throw refuse(`strokes in ${hexOf(brush)}`);
    return background < object ? 1 : 2;
  });
  return marks.map((mark) => mark && labels[mark - 1]);
}

/** A cut-out's alpha if it has any, or else a mask's greys. */
export async function readPrior(path: string): Promise<Prior> {
  const { data, width, height } = await readImage(path);
  const channel = (offset: number) =>
    new Uint8Array(width * height).map((_, pixel) => data[4 * pixel + offset]);
  const alpha = channel(3);
  if (alpha.some((value) => value < 255)) return { data: alpha, width, height };
  return { data: channel(1), width, height };
}
