import { context2d, h } from '@element/dom';

import { cssColour } from '../../depth/colour-map';
import { planeColour, planesPicture } from '../../depth/plane-colours';
import { type Fit, labelledMatches } from './fit';

/** The first photo in grey, with a dot at each match and a line to where the second photo has it. */
export function matchesPicture(fit: Fit, chosen: number): ImageData {
  const { left, right, width, height } = fit.photos;
  const context = context2d(h('canvas', { width, height }));
  // No label is −1, so nothing is tinted.
  context.putImageData(planesPicture(fit.pixels, left, -1), 0, 0);
  const size = Math.max(width, height) / 300;
  context.lineWidth = size / 2;
  for (const { points, label } of labelledMatches(fit)) {
    if (chosen && label !== chosen) continue;
    const [x1 = 0, y1 = 0, x2 = 0, y2 = 0] = points.map((value) => value + 0.5);
    context.fillStyle = context.strokeStyle = cssColour(planeColour(label));
    context.globalAlpha = 0.5;
    context.beginPath();
    context.moveTo(x1, y1);
    context.lineTo((x2 * width) / right.width, (y2 * height) / right.height);
    context.stroke();
    context.globalAlpha = 1;
    context.beginPath();
    context.arc(x1, y1, size, 0, 2 * Math.PI);
    context.fill();
  }
  return context.getImageData(0, 0, width, height);
}
