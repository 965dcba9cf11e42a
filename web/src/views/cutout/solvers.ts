import {
  type Box,
  createEditor,
  cutout,
  type CutoutMethod,
  type Editor,
  type EditResult,
  type Mask,
} from 'histocut/worker';

import { isStroke, type Mark, markOptions, showsBackground } from '../../canvas/marks';
import { type Control, timed } from '../../ui/jobs';
import type { Report } from '../../ui/result-figures';

export interface Cut {
  mask: Mask;
  /** Bounds the pixels that differ from the previous cut. Absent when any may. */
  changed?: Box | null;
  report: Report;
}

/** Keeps a mask in step with a list of marks. After a failure or an abort, the next call carries on. */
export interface Solver {
  /** Publishes each cut on the way, or null if the marks are too few to cut from. */
  follow: (marks: readonly Mark[], control: Control, publish: (cut: Cut | null) => void) => Promise<void>;
  dispose: () => void;
}

export function canCut(marks: readonly Mark[], method: CutoutMethod): boolean {
  return method === 'auto' ? marks.length > 0 : showsBackground(marks);
}

export function createSolver(image: ImageData, method: CutoutMethod): Solver {
  return method === 'auto' ? new EditingSolver(image) : publishedSolver(image, method);
}

/** A published method minimises its energy over all the marks at once, whatever their order. */
function publishedSolver(image: ImageData, method: CutoutMethod): Solver {
  return {
    async follow(marks, control, publish) {
      const options = { ...markOptions(marks), method, ...control };
      const result = canCut(marks, method) ? await timed(() => cutout(image, options)) : null;
      publish(result && { mask: result, report: result });
    },
    dispose: () => undefined,
  };
}

/** Takes an editor to the wanted marks by the shortest way: undo, then redo or add. */
class EditingSolver implements Solver {
  readonly #image: ImageData;
  #editor: Editor | undefined;
  /** The marks in the editor's history, of which the first `#applied` are not undone. */
  #history: Mark[] = [];
  #applied = 0;

  constructor(image: ImageData) {
    this.#image = image;
  }

  async follow(marks: readonly Mark[], control: Control, publish: (cut: Cut | null) => void): Promise<void> {
    const editor = (this.#editor ??= await createEditor(this.#image, { signal: control.signal }));
    const start = performance.now();
    const report = (result: EditResult): void => {
      const milliseconds = performance.now() - start;
      publish(
        this.#applied ? { mask: editor, changed: result.changed, report: { ...result, milliseconds } } : null,
      );
    };

    const differing = this.#history.findIndex((mark, i) => mark !== marks[i]);
    while (differing >= 0 && this.#applied > differing) {
      const result = await editor.undo(control);
      this.#applied--;
      report(result);
    }
    for (const mark of marks.slice(this.#applied)) report(await this.#apply(editor, mark, control));
  }

  async #apply(editor: Editor, mark: Mark, control: Control): Promise<EditResult> {
    const known = this.#history[this.#applied] === mark;
    const add = (): Promise<EditResult> =>
      isStroke(mark) ? editor.addStroke(mark, control) : editor.setBox(mark, control);
    const result = await (known ? editor.redo(control) : add());
    if (!known) this.#history = [...this.#history.slice(0, this.#applied), mark];
    this.#applied++;
    return result;
  }

  dispose(): void {
    this.#editor?.dispose();
  }
}
