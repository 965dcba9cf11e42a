/// <reference lib="esnext.disposable" preserve="true" />
import type { Box, Controls, Convergence, Stroke } from '../types.js';
import type { SavedWork } from './saved.js';

export interface EditResult extends Convergence {
  /** Bounds the pixels that changed; null if none did. */
  changed: Box | null;
}

export interface EditingOptions {
  /** Work to reopen, in place of a first state. */
  saved?: SavedWork | undefined;
  /** Called after each operation that succeeds, but for `save` and `matte`. */
  onChange?: ((result: EditResult) => void) | undefined;
}

/**
 * What both editors have. Operations run in the order of their calls, and one that fails or is aborted changes
 * nothing. The properties are as of the last one that ended.
 */
export interface Editing extends Disposable {
  readonly width: number;
  readonly height: number;
  readonly canUndo: boolean;
  readonly canRedo: boolean;
  /** What the operation that led to the present state reported. */
  readonly outcome: Convergence;
  /** The marked pixels, as four numbers for each run along a row: y, the first x, the x past the last, and the label. */
  readonly markRuns: Int32Array<ArrayBuffer>;
  /** Corrects the region that the stroke points at. */
  addStroke(stroke: Stroke, controls?: Controls): Promise<EditResult>;
  /** Gives exactly the brushed pixels the stroke's label, with no solve. They count as marks from then on. */
  paint(stroke: Stroke, controls?: Controls): Promise<EditResult>;
  undo(controls?: Controls): Promise<EditResult>;
  redo(controls?: Controls): Promise<EditResult>;
  /** The pixels, the marks and all that can be undone or redone, as plain JSON. */
  save(controls?: Controls): Promise<SavedWork>;
  /** Frees the editor once the operations already called have ended. Its properties stay readable. */
  dispose(): void;
}
