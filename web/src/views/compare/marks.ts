import type { Size } from '@element/geometry';
import type { Box, Editor } from 'histocut/worker';

export interface Marks {
  box: Box | undefined;
  marks: Uint8Array;
}

const hair = 3;

/** An editor's box and marks, for a reduced copy of its photo. */
export function reducedMarks(editor: Editor, copy: Size): Marks {
  const { box, markRuns } = editor;
  const [across, down] = [copy.width / editor.width, copy.height / editor.height];
  const marks = new Uint8Array(copy.width * copy.height);
  for (let at = 0; at < markRuns.length; at += 4) {
    const [y = 0, left = 0, right = 0, label = 0] = markRuns.subarray(at, at + 4);
    const row = Math.floor(y * down) * copy.width;
    const end = Math.min(copy.width, Math.ceil(right * across));
    if (label !== hair) marks.fill(label, row + Math.floor(left * across), row + end);
  }
  if (!box) return { box: undefined, marks };
  return {
    box: { x: box.x * across, y: box.y * down, width: box.width * across, height: box.height * down },
    marks,
  };
}
