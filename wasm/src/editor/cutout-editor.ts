import { limits } from '#limits';
import * as check from '../check.js';
import { type CutoutMethod, type CutoutOptions, cutoutRequest } from '../cutout.js';
import { type Matte, type MatteReply, matteFrom } from '../matte.js';
import type { Box, Controls, Image, Mask } from '../types.js';
import type { EditResult, Editing, EditingOptions } from './editing.js';
import { type Listening, QueuedEditor, editingChecks, openEditor } from './queued-editor.js';
import type { Session } from './session.js';

/** Any box, marks, strokes and prior form the first state, which cannot be undone. */
export interface EditorOptions extends CutoutOptions, EditingOptions {
  /** A mask to start from. */
  mask?: Mask | undefined;
  /** Starts from the photo's main subject, if nothing else says what the object is. */
  subject?: boolean | undefined;
}

/** A cut-out that is corrected step by step. A stroke's label is 1 for background, 2 for object, and 3 for hair. */
export interface Editor extends Editing {
  /** A byte a pixel: 0 background, 255 object. Always the same array, which each operation sets in full. */
  readonly mask: Uint8Array<ArrayBuffer>;
  readonly box: Box | null;
  readonly method: CutoutMethod;
  /** Cuts afresh from this box and all strokes so far. */
  setBox(box: Box, controls?: Controls): Promise<EditResult>;
  /** Starts again without the box and the strokes: from a tap at `[x, y]`, or else from the main subject. */
  select(point?: readonly number[], controls?: Controls): Promise<EditResult>;
  /** Cuts afresh with another method. If that needs a box and there is none, it gets one around the object. */
  setMethod(method: CutoutMethod, controls?: Controls): Promise<EditResult>;
  /** Soft edges that obey every stroke. */
  matte(controls?: Controls): Promise<Matte>;
}

class CutoutEditor extends QueuedEditor implements Editor {
  readonly mask: Uint8Array<ArrayBuffer>;

  constructor(session: Session, listening: Listening) {
    super(session, listening);
    this.mask = session.shown;
  }

  get box() {
    return this.state.boxes.map(({ label, ...box }) => box).at(0) ?? null;
  }

  get method() {
    return this.state.method;
  }

  async setBox(box: Box, controls?: Controls) {
    return this.edit({ box: check.box(box, 'box') }, controls);
  }

  async select(point?: readonly number[], controls?: Controls) {
    if (point === undefined) return this.edit({ subject: true }, controls);
    return this.edit({ tap: Float64Array.from(check.point(point, 'point')) }, controls);
  }

  async setMethod(method: CutoutMethod, controls?: Controls) {
    return this.edit({ method: check.string(method, 'method') }, controls);
  }

  async matte(controls?: Controls) {
    return this.enqueue(controls, async (session, task) =>
      matteFrom(await session.ask<MatteReply>({ matte: true }, task), this),
    );
  }
}

/** Opens an image for cutting out one object. Call `dispose` when done. */
export async function createEditor(image: Image, options?: EditorOptions): Promise<Editor> {
  check.nothingAfter(arguments, 2);
  const more = { mask: check.mask(limits.cutout.auto), subject: check.boolean, ...editingChecks() };
  return openEditor(CutoutEditor, { ...cutoutRequest(image, options, more), kind: 'cutout' });
}
