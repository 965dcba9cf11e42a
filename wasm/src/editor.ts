/// <reference lib="esnext.disposable" preserve="true" />
import { limits } from '#limits';
import * as check from './check.js';
import { type CutoutOptions, cutoutRequest } from './cutout.js';
import { type Edit, EditorSession } from './editor-session.js';
import { HistocutError } from './error.js';
import { type Task, supervise } from './runtime/task.js';
import type { Box, Controls, Convergence, Image, Mask, Stroke } from './types.js';

/** Any box, marks, strokes and prior form the first state, which cannot be undone. */
export interface EditorOptions extends CutoutOptions {
  /** A mask to start from. */
  mask?: Mask | undefined;
}

export interface EditResult extends Convergence {
  /** Bounds the pixels of `editor.mask` that changed; null if none did. */
  changed: Box | null;
}

/**
 * A cut-out that is corrected step by step. Operations run in the order of their calls, and one that fails or
 * is aborted changes nothing.
 */
export interface Editor extends Disposable {
  /** A byte a pixel: 0 background, 255 object. Always the same array, updated in place. */
  readonly mask: Uint8Array<ArrayBuffer>;
  readonly width: number;
  readonly height: number;
  readonly canUndo: boolean;
  readonly canRedo: boolean;
  /** Cuts afresh from this box and all strokes so far. */
  setBox(box: Box, controls?: Controls): Promise<EditResult>;
  /** Starts again without the box and the strokes: from a tap at `[x, y]`, or else from the main subject. */
  select(point?: readonly number[], controls?: Controls): Promise<EditResult>;
  /** Corrects the region that the stroke points at. */
  addStroke(stroke: Stroke, controls?: Controls): Promise<EditResult>;
  undo(controls?: Controls): Promise<EditResult>;
  redo(controls?: Controls): Promise<EditResult>;
  /** Frees the editor once the operations already called have ended. `mask` stays readable. */
  dispose(): void;
}

// Safari has no Symbol.dispose; compilers that lower `using` look for the registered symbol.
const disposeKey: typeof Symbol.dispose = Symbol.dispose ?? Symbol.for('Symbol.dispose');

const abandoned = /* @__PURE__ */ new FinalizationRegistry((close: () => void) => close());

class QueuedEditor implements Editor {
  // Own properties, so that a spread or a structured clone of an editor is a Mask.
  readonly mask: Uint8Array<ArrayBuffer>;
  readonly width: number;
  readonly height: number;
  readonly #threads: number | undefined;
  #session: EditorSession | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(session: EditorSession, { width, height }: Image, threads: number | undefined) {
    this.#threads = threads;
    this.mask = session.mask;
    this.width = width;
    this.height = height;
    this.#session = session;
    abandoned.register(this, session.closer(), this);
  }

  get canUndo() {
    return this.#session?.canUndo ?? false;
  }

  get canRedo() {
    return this.#session?.canRedo ?? false;
  }

  async setBox(box: Box, controls?: Controls) {
    const edit: Edit = { box: check.box(box, 'box') };
    return this.#enqueue(controls, (session, task) => session.add(edit, task));
  }

  async select(point?: readonly number[], controls?: Controls) {
    const edit: Edit = point === undefined ? { subject: true } : { tap: [...check.point(point, 'point')] };
    return this.#enqueue(controls, (session, task) => session.add(edit, task));
  }

  async addStroke(stroke: Stroke, controls?: Controls) {
    const edit: Edit = { stroke: check.stroke(stroke, 'stroke') };
    return this.#enqueue(controls, (session, task) => session.add(edit, task));
  }

  async undo(controls?: Controls) {
    return this.#enqueue(controls, (session, task) => session.undo(task));
  }

  async redo(controls?: Controls) {
    return this.#enqueue(controls, (session, task) => session.redo(task));
  }

  dispose() {
    if (!this.#session) return;
    abandoned.unregister(this);
    void this.#queue.then(this.#session.closer());
    this.#session = undefined;
  }

  [disposeKey]() {
    this.dispose();
  }

  #enqueue(controls: unknown, operate: (session: EditorSession, task: Task) => Promise<EditResult>) {
    const session = this.#session;
    if (!session) throw new HistocutError('invalid-input', 'the editor has been disposed');
    return supervise(check.options(controls), (task) => {
      task.threads ??= this.#threads;
      const result = this.#queue.then(() => operate(session, task));
      // Naming `this` also keeps the editor from being finalised while it works.
      this.#queue = result.then(
        () => this,
        () => this,
      );
      return result;
    });
  }
}

/** Opens an image for editing. Call `dispose` when done. */
export async function createEditor(image: Image, options?: EditorOptions): Promise<Editor> {
  const { signal, onProgress, threads, ...setup } = cutoutRequest(image, options, {
    mask: check.mask(limits.cutout.auto),
  });
  return supervise({ signal, onProgress, threads }, async (task) => {
    return new QueuedEditor(await EditorSession.open(setup, task), setup.image, threads);
  });
}
