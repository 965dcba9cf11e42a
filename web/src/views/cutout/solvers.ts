import {
  type Box,
  createEditor,
  cutout,
  type CutoutMethod,
  type Editor,
  type EditResult,
  type Mask,
} from 'histocut/worker';

import { isPick, isStroke, type Mark, markOptions, showsBackground } from '../../canvas/marks';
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
  return method === 'auto' || showsBackground(marks);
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

/** What the editor does: a mark, or finding the main subject. */
type Step = Mark | 'subject';

/** Strokes correct the main subject, unless a box or a tap has come first. */
function stepsFor(marks: readonly Mark[]): readonly Step[] {
  const [first] = marks;
  return first && (isPick(first) || !isStroke(first)) ? marks : ['subject', ...marks];
}

function perform(editor: Editor, step: Step, control: Control): Promise<EditResult> {
  if (step === 'subject') return editor.select(undefined, control);
  if (!isStroke(step)) return editor.setBox(step, control);
  return step.picks ? editor.select(step.points[0], control) : editor.addStroke(step, control);
}

/** Takes an editor to the wanted marks by the shortest way: undo, then redo or add. */
class EditingSolver implements Solver {
  readonly #image: ImageData;
  #editor: Editor | undefined;
  /** The steps in the editor's history, of which the first `#applied` are not undone. */
  #history: Step[] = [];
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

    const steps = stepsFor(marks);
    const differing = this.#history.findIndex((step, i) => step !== steps[i]);
    while (differing >= 0 && this.#applied > differing) {
      const result = await editor.undo(control);
      this.#applied--;
      report(result);
    }
    for (const step of steps.slice(this.#applied)) report(await this.#apply(editor, step, control));
  }

  async #apply(editor: Editor, step: Step, control: Control): Promise<EditResult> {
    const known = this.#history[this.#applied] === step;
    const result = await (known ? editor.redo(control) : perform(editor, step, control));
    if (!known) this.#history = [...this.#history.slice(0, this.#applied), step];
    this.#applied++;
    return result;
  }

  dispose(): void {
    this.#editor?.dispose();
  }
}
