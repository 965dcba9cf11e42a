import type { Box } from 'histocut/worker';

import { boxFromEdges, clamp, grow, intersection, isStroke, type Mark, whole } from './geometry.js';
import type { Overlay } from './overlays.js';
import { levelFor, type Picture } from './picture.js';

/** The three layers of a stage. Each function takes `frame`, the photo's rectangle in the canvas's pixels. */
type Context = CanvasRenderingContext2D;

export function clearLayer(context: Context): void {
  context.clearRect(0, 0, context.canvas.width, context.canvas.height);
}

function chequers(context: Context): CanvasPattern | string {
  const side = Math.round(8 * devicePixelRatio);
  const tile = new OffscreenCanvas(2 * side, 2 * side).getContext('2d');
  if (!tile) return '#fff';
  tile.fillStyle = '#fff';
  tile.fillRect(0, 0, 2 * side, 2 * side);
  tile.fillStyle = '#dde1e7';
  for (const start of [0, side]) tile.fillRect(start, start, side, side);
  return context.createPattern(tile.canvas, 'repeat') ?? '#fff';
}

/** Here `frame` is the picture's own rectangle. Chequers show where it is transparent. */
export function drawPicture(context: Context, frame: Box, picture: Picture): void {
  context.fillStyle = chequers(context);
  context.fillRect(frame.x, frame.y, frame.width, frame.height);
  // Far in, single pixels are what the user came to see.
  context.imageSmoothingEnabled = frame.width < 4 * devicePixelRatio * picture.width;
  context.drawImage(levelFor(picture, frame.width), frame.x, frame.y, frame.width, frame.height);
}

/** Repaints the part of the canvas that shows `changed`, a box in the overlay's own pixels. */
export function drawOverlay(context: Context, frame: Box, overlay: Overlay, changed: Box): void {
  const [scaleX, scaleY] = [frame.width / overlay.width, frame.height / overlay.height];
  const touched = boxFromEdges(
    Math.floor(frame.x + changed.x * scaleX),
    Math.floor(frame.y + changed.y * scaleY),
    Math.ceil(frame.x + (changed.x + changed.width) * scaleX),
    Math.ceil(frame.y + (changed.y + changed.height) * scaleY),
  );
  const visible = intersection(frame, whole(context.canvas));
  // An outline reaches one pixel beyond what changed.
  const area = visible && intersection(grow(touched, 1), visible);
  if (!area) return;

  const under = (start: number, count: number, scale: number, limit: number): Int32Array =>
    new Int32Array(count + 2).map((_, i) => clamp(Math.floor((start + i - 0.5) / scale), 0, limit - 1));
  const image = new ImageData(area.width, area.height);
  overlay.paint({
    ...area,
    pixels: new Uint32Array(image.data.buffer),
    columns: under(area.x - frame.x, area.width, scaleX, overlay.width),
    rows: under(area.y - frame.y, area.height, scaleY, overlay.height),
  });
  context.putImageData(image, area.x, area.y);
}

/** Draws an editor's `markRuns`. `scale` is canvas pixels to a pixel of the photo. */
export function drawRuns(
  context: Context,
  frame: Box,
  scale: number,
  runs: Int32Array,
  colorOf: (label: number) => string,
): void {
  const across = (x = 0): number => Math.round(frame.x + x * scale);
  const down = (y = 0): number => Math.round(frame.y + y * scale);
  for (let at = 0, inked = -1; at < runs.length; at += 4) {
    const [y = 0, label = 0] = [runs[at], runs[at + 3]];
    const [top, bottom] = [down(y), down(y + 1)];
    if (top === bottom || bottom < 0 || top > context.canvas.height) continue;
    if (label !== inked) context.fillStyle = colorOf((inked = label));
    const left = across(runs[at + 1]);
    context.fillRect(left, top, Math.max(1, across(runs[at + 2]) - left), bottom - top);
  }
}

/** Draws boxes, and strokes that the editor does not have yet. */
export function drawMarks(
  context: Context,
  frame: Box,
  scale: number,
  marks: readonly Mark[],
  colorOf: (label: number) => string,
): void {
  const hairline = devicePixelRatio / scale;
  const trace = (color: string, width: number): void => {
    context.strokeStyle = color;
    context.lineWidth = width;
    context.stroke();
  };
  context.save();
  context.setTransform(scale, 0, 0, scale, frame.x, frame.y);
  context.lineCap = context.lineJoin = 'round';
  for (const { label, radius, points } of marks.filter(isStroke)) {
    context.beginPath();
    for (const [x = 0, y = 0] of points) {
      context.lineTo(x, y);
      // A path of no length is not drawn, and a click must show as a dot.
      if (points.length === 1) context.lineTo(x + hairline / 10, y);
    }
    trace(colorOf(label), 2 * radius);
  }
  for (const box of marks) {
    if (isStroke(box)) continue;
    context.setLineDash([]);
    context.beginPath();
    context.rect(box.x, box.y, box.width, box.height);
    trace('#0b102099', 3.5 * hairline);
    context.setLineDash([6 * hairline, 6 * hairline]);
    trace('#fff', 1.5 * hairline);
  }
  context.restore();
}
