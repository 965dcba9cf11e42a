// The core's editor is only a cache. It goes when an abort ends the worker, or when too many are open, and is
// then reopened from the image and the saved work that are kept here.
import type { CutoutMethod } from '../cutout.js';
import { HistocutError } from '../error.js';
import { run } from '../runtime/call.js';
import { snapshot } from '../runtime/copies.js';
import { Task } from '../runtime/task.js';
import type { LabelledBox } from '../segment.js';
import type { Convergence, Image } from '../types.js';
import type { EditResult } from './editing.js';
import { type SavedWork, savedHeader, weightsIn } from './saved.js';

export interface Setup {
  kind: SavedWork['kind'];
  image: Image;
  saved?: SavedWork | undefined;
  prior?: object | undefined;
}

export interface State {
  method: CutoutMethod;
  background: number;
  boxes: LabelledBox[];
  names: [number, string][];
  markRuns: Int32Array<ArrayBuffer>;
}

/** What wasm/bindings/editor.cpp says after each operation. */
interface Report extends Pick<SavedWork, 'position' | 'checksum'> {
  result: EditResult;
  patch: Uint8Array;
  state: State;
  step: string;
  stepCount: number;
}

// These bound the memory of a program that drops editors faster than the garbage collector reports them.
const maxResidentEditors = 16;
const maxResidentPixels = 64e6;

/** The pixels of each editor that the core may hold, least recently used first. */
const resident = new Map<number, number>();
let nextId = 0;

function close(editor: number): void {
  // A failure means that the instance has gone, and the editor with it.
  if (resident.delete(editor)) run('editor', 'closeEditor', { editor }, new Task()).catch(() => {});
}

function makeResident(editor: number, { width, height }: Image): void {
  resident.delete(editor);
  let total = width * height;
  for (const pixels of resident.values()) total += pixels;
  for (const [oldest, pixels] of resident) {
    if (resident.size < maxResidentEditors && total <= maxResidentPixels) break;
    close(oldest);
    total -= pixels;
  }
  resident.set(editor, width * height);
}

/** A copy of what an editor in the core holds. It takes one operation at a time. */
export class Session {
  /** The caller may write into this, so each operation sets all of it from `#pixels`. */
  readonly shown: Uint8Array<ArrayBuffer>;
  readonly saved: SavedWork;
  state!: State & { outcome: Convergence };
  readonly #id: number;
  readonly #setup: Setup;
  readonly #pixels: Uint8Array;

  static async open(given: Setup, task: Task): Promise<Session> {
    const weights = { ...given.saved?.weights, ...weightsIn(given) };
    const setup = snapshot({ ...given, ...weights });
    const editor = nextId++;
    makeResident(editor, setup.image);
    try {
      const report = await run<Report>('editor', 'openEditor', { editor, setup }, task, true);
      task.commit();
      return new Session(editor, setup, report);
    } catch (error) {
      close(editor);
      throw error;
    }
  }

  private constructor(id: number, setup: Setup, report: Report) {
    const { kind, image, prior } = setup;
    const { width, height } = image;
    const weights = weightsIn(setup);
    const steps = setup.saved?.steps ?? [];
    this.saved = { ...savedHeader, kind, width, height, weights, steps, position: 0, checksum: 0 };
    this.#id = id;
    this.#setup = { kind, image, prior, saved: this.saved, ...weights };
    this.#pixels = new Uint8Array(width * height);
    this.shown = new Uint8Array(width * height);
    this.#follow(report);
  }

  /** A function that frees the core's editor, and does not keep this object alive. */
  closer(): () => void {
    return close.bind(undefined, this.#id);
  }

  async edit(operation: object, task: Task): Promise<EditResult> {
    const report = await this.ask<Report>(operation, task);
    task.report?.(1);
    // The abort came too late to stop the core, which is now a step ahead.
    if (task.stopped) close(this.#id);
    task.commit();
    this.#follow(report);
    return report.result;
  }

  async ask<T>(request: object, task: Task): Promise<T> {
    const send = (more?: object) => {
      makeResident(this.#id, this.#setup.image);
      return run<T>('editor', 'edit', { editor: this.#id, ...request, ...more }, task, true);
    };
    try {
      return (await send()) ?? (await send({ setup: this.#setup }));
    } catch (error) {
      // Memory may have run out between the edit and its reply.
      if (error instanceof HistocutError && error.code === 'too-large') close(this.#id);
      throw error;
    }
  }

  #follow({ result, patch, state, step, stepCount, position, checksum }: Report): void {
    const { changed, ...outcome } = snapshot(result);
    this.state = { ...state, outcome };
    Object.assign(this.saved, { position, checksum });
    this.saved.steps.length = stepCount;
    this.saved.steps[position] = step;
    const { x, y, width, height } = changed ?? { x: 0, y: 0, width: 0, height: 0 };
    for (let row = 0; row < height; row++) {
      this.#pixels.set(patch.subarray(row * width, (row + 1) * width), (y + row) * this.saved.width + x);
    }
    // An array that has been transferred to another thread has no length.
    if (this.shown.length > 0) this.shown.set(this.#pixels);
  }
}
