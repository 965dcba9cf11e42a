import { HistocutEditorElement, type OpenOptions } from '@element/index';
import type { Work } from '@element/work';
import { computed, effect, type ReadonlySignal, signal, untracked } from '@preact/signals-core';
import { HistocutError, type SavedWork } from 'histocut/worker';

import { showError } from '../ui/notice';
import { currentPhoto, keepWork, openEntry } from './library';
import type { Photo, PhotoEntry } from './photo';

/** What is open on a desk. */
export interface Opened {
  entry: PhotoEntry;
  name: string;
  work: Work;
  element: HistocutEditorElement;
}

/** A `<histocut-editor>` that follows the library's current photo, and keeps its work there. */
export class Desk {
  readonly element = new HistocutEditorElement();
  readonly #opened = signal<Opened | null>(null);
  /** Null while the editor still shows an earlier photo. */
  readonly opened = computed(() =>
    this.#opened.value?.entry === currentPhoto.value?.entry ? this.#opened.value : null,
  );
  readonly #viewers = signal<ReadonlySignal<boolean>[]>([]);
  readonly #kind: SavedWork['kind'];
  readonly #firstState: (entry: PhotoEntry) => OpenOptions;
  #wanted: PhotoEntry | undefined;
  /** Stores the work, as it will be once the marks drawn so far are solved. */
  #keep: (() => void) | undefined;

  constructor(kind: SavedWork['kind'], firstState: (entry: PhotoEntry) => OpenOptions = () => ({})) {
    this.#kind = kind;
    this.#firstState = firstState;
    if (kind === 'labels') this.element.labels = true;
    const isShown = computed(() => this.#viewers.value.some(({ value }) => value));
    effect(() => {
      const photo = currentPhoto.value;
      if (photo && isShown.value && photo.entry !== this.#wanted) untracked(() => void this.#follow(photo));
    });
    // A long solve must not hold up the view that is now in front.
    effect(() => {
      const work = this.element.work.peek();
      if (isShown.value || !work?.busy.peek()) return;
      untracked(() => work.cancel());
      return () => work.resume();
    });
  }

  /** The desk works while any of its views is shown. */
  showIn(shown: ReadonlySignal<boolean>): this {
    this.#viewers.value = [...this.#viewers.value, shown];
    return this;
  }

  async #follow(photo: Photo): Promise<void> {
    const { entry, works } = photo;
    const before = this.#opened.value;
    this.#wanted = entry;
    if (before?.work.pending.value.length) {
      before.work.resume();
      this.#keep?.();
    }
    const saved = works[this.#kind];
    try {
      await this.#open(photo, saved ? { saved } : this.#firstState(entry), true).catch((error: unknown) => {
        if (!saved || !(error instanceof HistocutError) || error.code !== 'invalid-input') throw error;
        const summary = `The stored work on “${entry.name}” is left as it is, and new marks will not be stored.`;
        showError(summary, error);
        return this.#open(photo, this.#firstState(entry), false);
      });
    } catch (error) {
      if (this.#wanted !== entry) return;
      showError(`“${entry.name}” could not be opened.`, error);
      this.#wanted = before?.entry;
      if (before) await openEntry(before.entry);
    }
  }

  async #open({ entry, image }: Photo, options: OpenOptions, isKept: boolean): Promise<void> {
    const { element } = this;
    const keep = (): void => {
      if (isKept && work) keepWork(entry, work.editor.save());
    };
    await element.open(image, { ...options, onChange: keep });
    const work = element.work.value;
    this.#keep = keep;
    this.#opened.value = work && { entry, name: entry.name, work, element };
  }
}
