import type { Box } from 'histocut/worker';

import { levelFor, type Photo } from '../photo/photo';
import { boxFromEdges, clamp, grow, intersection, whole } from './geometry';
import { isStroke, lastBox, type Mark } from './marks';
import type { Overlay } from './overlays';

/** The three layers of a stage. Each function takes `frame`, the photo's rectangle in the canvas's pixels. */
type Context = CanvasRenderingContext2D;

export function clearLayer(context: Context): void {
  context.clearRect(0, 0, context.canvas.width, context.canvas.height);
}

export function drawPhoto(context: Context, frame: Box, photo: Photo): void {
  clearLayer(context);
  // Far in, single pixels are what the user came to see.
  context.imageSmoothingEnabled = frame.width < 4 * devicePixelRatio * photo.image.width;
  context.drawImage(levelFor(photo, frame.width), frame.x, frame.y, frame.width, frame.height);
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

/** Draws the strokes in order, and the last box. `scale` is canvas pixels to a pixel of the photo. */
export function drawMarks(
  context: Context,
  frame: Box,
  scale: number,
  marks: readonly Mark[],
  colourOf: (label: number) => string,
): void {
  const hairline = devicePixelRatio / scale;
  const trace = (colour: string, width: number): void => {
    context.strokeStyle = colour;
    context.lineWidth = width;
    context.stroke();
  };
  clearLayer(context);
  context.save();
  context.setTransform(scale, 0, 0, scale, frame.x, frame.y);
  context.lineCap = context.lineJoin = 'round';
  for (const { label, radius, points } of marks.filter(isStroke)) {
    context.beginPath();
    for (const [x, y] of points) {
      context.lineTo(x, y);
      // A path of no length is not drawn, and a click must show as a dot.
      if (points.length === 1) context.lineTo(x + hairline / 10, y);
    }
    trace('#fff', 2 * (radius + hairline));
    trace(colourOf(label), 2 * radius);
  }
  const box = lastBox(marks);
  if (box) {
    context.beginPath();
    context.rect(box.x, box.y, box.width, box.height);
    trace('#0b102099', 3.5 * hairline);
    context.setLineDash([6 * hairline, 6 * hairline]);
    trace('#fff', 1.5 * hairline);
  }
  context.restore();
}
