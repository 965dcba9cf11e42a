import type { Box, Stroke } from 'histocut/worker';
import { CircleMinus, CirclePlus, Eraser, Feather, Hand, Pencil, SquareDashed } from 'lucide';

import type { Choice } from './controls.js';
import type { Point } from './geometry.js';
import type { AnyEditor, Tool } from './types.js';
import { type Action, isCutout } from './work.js';

export const tools: (Choice<Tool> & { key: string; hint: string })[] = [
  {
    value: 'box',
    label: 'Box',
    icon: SquareDashed,
    key: 'r',
    hint: 'Tap an object, or drag a box around it.',
  },
  {
    value: 'object',
    label: 'Object',
    icon: CirclePlus,
    key: 'o',
    hint: 'Brush over a part that is missing, and it is added.',
  },
  {
    value: 'background',
    label: 'Background',
    icon: CircleMinus,
    key: 'b',
    hint: 'Brush over a part that does not belong, and it is removed.',
  },
  {
    value: 'paint',
    label: 'Paint',
    icon: Pencil,
    key: 'p',
    hint: 'Adds exactly the pixels that you paint. Zoom in for a finer brush.',
  },
  {
    value: 'erase',
    label: 'Erase',
    icon: Eraser,
    key: 'e',
    hint: 'Removes exactly the pixels that you erase. Zoom in for a finer brush.',
  },
  {
    value: 'hair',
    label: 'Hair',
    icon: Feather,
    key: 'f',
    hint: 'Brush over hair, fur or blur, and its soft edges reach that far.',
  },
  { value: 'pan', label: 'Pan', icon: Hand, key: 'h', hint: 'Drag to move the photo.' },
];

export const isExact = (tool: Tool): boolean => tool === 'paint' || tool === 'erase';

/** The label of a tool's strokes. `inHand` is the label that is being drawn, where there are several. */
export function strokeLabel(editor: AnyEditor, tool: Tool, inHand: number): number {
  const removes = tool === 'background' || tool === 'erase';
  if (!isCutout(editor)) return removes ? editor.background : inHand;
  return removes ? 1 : tool === 'hair' ? 3 : 2;
}

export function strokeAction(editor: AnyEditor, tool: Tool, mark: Stroke): Action {
  return { mark, run: (controls) => editor[isExact(tool) ? 'paint' : 'addStroke'](mark, controls) };
}

/** In a cut-out a tap picks the object in place of the one before. Among labels it adds one. */
export function tapAction(editor: AnyEditor, mark: Stroke & { points: [Point] }): Action {
  return isCutout(editor)
    ? { mark, run: (controls) => editor.select(mark.points[0], controls) }
    : strokeAction(editor, 'object', mark);
}

export function boxAction(editor: AnyEditor, mark: Box, label: number): Action {
  return {
    mark,
    run: (controls) =>
      isCutout(editor) ? editor.setBox(mark, controls) : editor.addBox({ ...mark, label }, controls),
  };
}

/** A cut-out goes back to the photo's main subject. */
export function clearAction(editor: AnyEditor): Action {
  return {
    run: (controls) => (isCutout(editor) ? editor.select(undefined, controls) : editor.clear(controls)),
  };
}
