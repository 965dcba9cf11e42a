import { signal } from '@preact/signals-core';
import {
  createEditor,
  cutout,
  type CutoutOptions,
  type CutoutResult,
  evaluateEnergy,
  type Mask,
} from 'histocut/worker';

import { type Control, timed } from '../../ui/jobs';
import { type Method, methods } from '../methods';
import { type Marks, reducedMarks } from './marks';

export const rivals = [methods.onecut, methods.grabcut, methods.ftr];
export const lambdas = [0.5, 1, 2, 5, 10, 20, 50];

/** A smoothness weight for all three methods, or null for each one's own default. */
export type Lambda = number | null;

/** The settings of equation 3.1 in Nilsson's thesis. */
const thesisModel: CutoutOptions = { connectivity: 4, contrast: false, bins: 32 };

export interface Trial extends CutoutResult {
  method: Method;
  lambda: Lambda;
  milliseconds: number | undefined;
  /** The mask's GrabCut energy. The other two energies approximate it, so it is their common yardstick. */
  score: number;
  /** The Jaccard score against the default method's mask, which stands in for the truth. */
  agreement: number;
}

function jaccard({ mask: a }: Mask, { mask: b }: Mask): number {
  let [both, either] = [0, 0];
  for (let i = 0; i < a.length; i++) {
    if (a[i] && b[i]) both++;
    if (a[i] || b[i]) either++;
  }
  return either ? both / either : 1;
}

/** The cuts of one photo from one set of marks. None is solved twice. */
export class Trials {
  readonly done = signal<readonly Trial[]>([]);
  readonly #image: ImageData;
  readonly #marks: Marks;
  readonly #model: CutoutOptions;
  #enough: Marks | undefined;
  #reference: CutoutResult | undefined;

  constructor(image: ImageData, marks: Marks, thesis: boolean) {
    this.#image = image;
    this.#marks = marks;
    this.#model = thesis ? thesisModel : {};
  }

  find(method: Method, lambda: Lambda): Trial | undefined {
    return this.done.value.find((trial) => trial.method === method && trial.lambda === lambda);
  }

  /** Solves with every method at each of `weights`. */
  async run(weights: Lambda[], { signal, onProgress }: Control): Promise<void> {
    const wanted = weights.flatMap((lambda) => rivals.map((method) => ({ method, lambda })));
    for (const [index, { method, lambda }] of wanted.entries()) {
      if (this.find(method, lambda)) continue;
      const part = (fraction: number): void => onProgress((index + fraction) / wanted.length);
      const trial = await this.#solve(method, lambda, { signal, onProgress: part });
      signal.throwIfAborted();
      this.done.value = [...this.done.value, trial];
    }
  }

  /** These methods need a box or both kinds of mark. Without either they get what the editor would give them. */
  async #enoughMarks(signal: AbortSignal): Promise<Marks> {
    const { box, marks } = this.#marks;
    if (box ?? [1, 2].every((mark) => marks.includes(mark))) return this.#marks;
    const objectMarks = marks.map((mark) => mark & 2);
    const editor = await createEditor(this.#image, {
      marks: objectMarks,
      subject: true,
      method: 'onecut',
      signal,
    });
    editor.dispose();
    const found = reducedMarks(editor, this.#image);
    return { box: found.box, marks: found.marks.map((mark, i) => marks[i] || mark) };
  }

  async #solve(method: Method, lambda: Lambda, { signal, onProgress }: Control): Promise<Trial> {
    // Coming first, this also takes the loading of the wasm out of the timings.
    this.#reference ??= await cutout(this.#image, { ...this.#marks, signal });
    this.#enough ??= await this.#enoughMarks(signal);
    const options = { ...this.#enough, ...this.#model, smoothness: lambda ?? undefined, signal };
    const result = await timed({ signal, onProgress }, (control) =>
      cutout(this.#image, { ...options, ...control, method: method.value }),
    );
    const { total } = await evaluateEnergy(this.#image, result, { ...options, method: 'grabcut' });
    return { ...result, method, lambda, score: total, agreement: jaccard(result, this.#reference) };
  }
}
