import { batch, computed, signal } from '@preact/signals-core';
import { type Controls, createEditor, createLabelEditor, type Editor } from 'histocut/worker';

import type { Mark } from './geometry.js';
import { type Picture, pictureOf, release } from './picture.js';
import type { Activity } from './status-bar.js';
import { Stopwatch } from './stopwatch.js';
import type { AnyEditor, Change, OpenOptions } from './types.js';

/** An operation, and the mark that stands for it on the screen until it has happened. */
export interface Action {
  mark?: Mark;
  run: (controls: Controls) => Promise<unknown>;
}

export const isCutout = (editor: AnyEditor): editor is Editor => 'mask' in editor;
export const pixelsOf = (editor: AnyEditor): Uint8Array => (isCutout(editor) ? editor.mask : editor.labels);

/** One photo with its editor, and the user's operations that are still to happen. */
export class Work implements Activity {
  /** The latest operation. Whatever shows the editor's state follows this. */
  readonly change;
  readonly pending = signal<readonly Action[]>([]);
  readonly failure = signal<Error | null>(null);
  readonly progress = signal(0);
  readonly interruption = signal<'cancelled' | null>(null);
  readonly #exports = signal(0);
  readonly busy = computed(
    () => this.#exports.value > 0 || (this.pending.value.length > 0 && !this.interruption.value),
  );
  readonly label = computed(() => (this.#exports.value > 0 ? 'Exporting' : 'Cutting'));
  /** An export is of the marks that were drawn before it, so those can no longer be cancelled. */
  readonly canCancel = computed(() => this.#exports.value === 0);
  readonly #stopwatch = new Stopwatch();
  #cancel = new AbortController();

  static async open(image: ImageData, hasLabels: boolean, options: OpenOptions): Promise<Work> {
    const stopwatch = new Stopwatch();
    const watched: OpenOptions = {
      ...options,
      onProgress(fraction) {
        stopwatch.tick();
        options.onProgress?.(fraction);
      },
      onChange(result) {
        work.change.value = { ...result, milliseconds: work.#stopwatch.stop() };
        options.onChange?.(result);
      },
    };
    const opening = hasLabels ? createLabelEditor(image, watched) : createEditor(image, watched);
    const [[editor, milliseconds], photo] = await Promise.all([
      opening.then((opened) => [opened, stopwatch.stop()] as const),
      pictureOf(image),
    ]);
    const work: Work = new Work(image, photo, editor, milliseconds);
    return work;
  }

  private constructor(
    readonly image: ImageData,
    readonly photo: Picture,
    readonly editor: AnyEditor,
    milliseconds: number | undefined,
  ) {
    this.change = signal<Change>({ ...editor.outcome, changed: null, milliseconds });
  }

  /** The editor, for an effect or a computed value that must follow its operations. */
  get current(): AnyEditor {
    return this.change.value && this.editor;
  }

  /** Operations that were cancelled come first. */
  perform(action: Action): void {
    batch(() => {
      this.resume();
      this.failure.value = null;
      this.pending.value = [...this.pending.value, action];
      this.#submit(action);
    });
  }

  /** Takes back the last cancelled operation, or else the editor's last. */
  undo(): void {
    if (!this.interruption.value) return this.perform({ run: (controls) => this.editor.undo(controls) });
    this.#finish(this.pending.value.at(-1));
  }

  cancel(): void {
    if (!this.busy.value || !this.canCancel.value) return;
    this.#cancel.abort();
    this.#cancel = new AbortController();
    this.#stopwatch.stop();
    this.interruption.value = 'cancelled';
  }

  resume(): void {
    if (!this.interruption.peek()) return;
    this.interruption.value = null;
    for (const action of this.pending.peek()) this.#submit(action);
  }

  /** Runs an export. Whatever it asks of the editor before its first wait is answered as of this moment. */
  async export<T>(write: () => Promise<T>): Promise<T> {
    this.resume();
    this.#exports.value++;
    try {
      return await write();
    } finally {
      this.#exports.value--;
    }
  }

  /** What `read` makes of the editor after the operations called so far, and before any later one. */
  async atThisMoment<T>(read: () => T): Promise<T> {
    await this.editor.save();
    return read();
  }

  /** Every mark that was drawn still reaches the editor, and its `onChange`. */
  async close(): Promise<void> {
    release(this.photo);
    this.resume();
    // The program may have disposed of the editor itself.
    await this.editor.save().catch(() => undefined);
    this.editor.dispose();
  }

  #submit(action: Action): void {
    const { signal } = this.#cancel;
    const onProgress = (fraction: number): void => {
      this.#stopwatch.tick();
      this.progress.value = fraction < 1 ? fraction : 0;
    };
    action.run({ signal, onProgress }).then(
      () => this.#finish(action),
      (error: Error) => {
        if (signal.aborted) return;
        this.#stopwatch.stop();
        this.#finish(action);
        this.failure.value = error;
      },
    );
  }

  #finish(action: Action | undefined): void {
    batch(() => {
      this.pending.value = this.pending.value.filter((other) => other !== action);
      if (this.pending.value.length === 0) this.interruption.value = null;
    });
  }
}
