import { computed, effect, type ReadonlySignal, signal } from '@preact/signals-core';
import { applyMask, type Editor, type FinishOptions, type Mask, type Matte } from 'histocut/worker';

import { labelColor } from './label-colors.js';
import { maskOverlay, type Overlay, pixel, regionOverlay } from './overlays.js';
import { type Picture, pictureOf, release } from './picture.js';
import type { Stage } from './stage.js';
import type { AnyEditor, Change, View } from './types.js';
import { isCutout, type Work } from './work.js';

/** Above this many pixels, hard edges are shown while the soft ones are solved. */
const quickMattePixels = 2e6;

function overlayOf(editor: AnyEditor, tint: number): Overlay {
  if (isCutout(editor)) return maskOverlay(editor);
  return regionOverlay(editor.labels, editor, (label) => ({
    fill: pixel(labelColor(label), label && tint),
    outline: pixel(labelColor(label), label ? 1 : 0.5),
  }));
}

function alphaImage(cut: Mask | Matte, { width, height }: ImageData): ImageData {
  const alpha = 'alpha' in cut ? cut.alpha : cut.mask;
  const words = new Int32Array(alpha.length);
  for (let i = 0; i < words.length; i++) words[i] = ((alpha[i] ?? 0) * 0x010101) | (255 << 24);
  return new ImageData(new Uint8ClampedArray(words.buffer), width, height);
}

/** Keeps a stage showing the work. A finished picture is made by the same calls as its export. */
export class Preview {
  readonly view = signal<View>('overlay');
  readonly soft = signal(true);
  readonly finish = signal<FinishOptions>({});
  /** The opacity of the labels' colours. */
  readonly tint = signal(0.45);
  /** Whether the picture on the stage is still to be replaced by the true one. */
  readonly isStale = signal(false);
  readonly #stage: Stage;
  readonly #mattes = new WeakMap<Change, Matte>();

  constructor(works: ReadonlySignal<Work | null>, stage: Stage) {
    this.#stage = stage;
    const isFinished = computed(
      () => this.view.value !== 'overlay' && !!works.value && isCutout(works.value.editor),
    );
    effect(() => {
      const [work, tint] = [works.value, this.tint.value];
      stage.element.classList.toggle('finished', isFinished.value);
      this.#show(null);
      stage.show(null);
      if (!work || isFinished.value) return;
      const overlay = overlayOf(work.editor, tint);
      stage.show(overlay);
      return work.change.subscribe(({ changed }) => changed && stage.show(overlay, changed));
    });
    effect(() => {
      const work = works.value;
      this.isStale.value = isFinished.value;
      if (!work || !isFinished.value || !stage.isShown.value || work.pending.value.length > 0) return;
      const outdated = new AbortController();
      this.#refresh(work, outdated.signal).catch((error: Error) => {
        if (outdated.signal.aborted) return;
        work.failure.value = error;
        this.view.value = 'overlay';
      });
      return () => outdated.abort();
    });
  }

  /** It reads its signals before the first wait, so that the effect follows them. */
  async #refresh(work: Work, signal: AbortSignal): Promise<void> {
    const [view, soft, finish, change] = [
      this.view.value,
      this.soft.value,
      this.finish.value,
      work.change.value,
    ];
    const { image } = work;
    const editor = work.editor as Editor;
    const present = async (cut: Mask | Matte): Promise<void> => {
      const options = editor.mask.includes(255) ? finish : {};
      const picture = await pictureOf(
        view === 'matte' ? alphaImage(cut, image) : applyMask(image, cut, options),
      );
      if (signal.aborted) release(picture);
      signal.throwIfAborted();
      this.#show(picture);
    };
    const solved = this.#mattes.get(change);
    const matte = soft && (solved ?? editor.matte({ signal }));
    const isSlow = !solved && image.width * image.height > quickMattePixels;
    const [softened] = await Promise.all([matte, (!soft || isSlow) && present(editor)]);
    if (softened) {
      this.#mattes.set(change, softened);
      await present(softened);
    }
    this.isStale.value = false;
  }

  #show(picture: Picture | null): void {
    release(this.#stage.picture.peek());
    this.#stage.picture.value = picture;
  }
}
