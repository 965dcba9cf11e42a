import { effect, signal } from '@preact/signals-core';
import type { Box } from 'histocut/worker';

import { context2d, h } from './dom.js';
import type { Easel } from './easel.js';
import { boxFromEdges, type Mark, union, whole } from './geometry.js';
import { keyboardHelp, listenToKeyboard } from './keyboard-input.js';
import { clearLayer, drawMarks, drawOverlay, drawPicture, drawRuns } from './layers.js';
import type { Overlay } from './overlays.js';
import { Pen } from './pen.js';
import type { Picture } from './picture.js';
import { listenToPointers } from './pointer-input.js';
import { isExact } from './tools.js';
import { isCutout } from './work.js';

/** What the next frame must repaint: whole layers, or only the box `changed` of the overlay. */
interface Stale {
  photo?: boolean;
  overlay?: boolean;
  marks?: boolean;
  changed?: Box;
}

const layer = (name: string): CanvasRenderingContext2D => context2d(h('canvas', { className: name }));

/** A photo to draw on, with a result over it. Each layer is the size of the screen, and is repainted alone. */
export class Stage {
  readonly element: HTMLElement;
  /** What to show in place of the photo. */
  readonly picture = signal<Picture | null>(null);
  readonly isShown = signal(false);
  readonly #easel: Easel;
  readonly #pen: Pen;
  readonly #layers = { photo: layer('photo'), overlay: layer('overlay'), marks: layer('marks') };
  #overlay: Overlay | null = null;
  #stale: Stale | null = null;

  constructor(easel: Easel, label: string) {
    this.#easel = easel;
    this.#pen = new Pen(easel);
    this.element = h(
      'div',
      {
        className: 'stage',
        tabIndex: 0,
        role: 'application',
        ariaLabel: label,
        ariaDescription: keyboardHelp,
      },
      ...Object.values(this.#layers).map(({ canvas }) => canvas),
      this.#cursor(),
      h('p', { className: 'caption keyboard-help', ariaHidden: 'true' }, keyboardHelp),
    );
    listenToPointers(this.element, easel, this.#pen);
    listenToKeyboard(this.element, easel, this.#pen);

    new ResizeObserver(() => {
      const { clientWidth: width, clientHeight: height } = this.element;
      this.isShown.value = width > 0 && height > 0;
      if (this.isShown.value) easel.viewport.stageSize.value = { width, height };
    }).observe(this.element);
    for (const cause of [
      easel.work,
      this.picture,
      easel.viewport.placement,
      easel.viewport.stageSize,
      this.isShown,
    ]) {
      cause.subscribe(() => {
        Object.assign(this.#invalidate(), { photo: true, overlay: true, marks: true });
      });
    }
    effect(() => {
      this.#layers.marks.canvas.hidden = !easel.marksVisible.value;
      this.element.dataset.tool = ['box', 'pan'].includes(easel.tool.value) ? easel.tool.value : 'brush';
    });
    effect(() => {
      this.#visibleMarks();
      this.#invalidate().marks = true;
    });
  }

  /** With `changed`, a box in the overlay's pixels, only that part is repainted. */
  show(overlay: Overlay | null, changed?: Box): void {
    this.#overlay = overlay;
    const stale = this.#invalidate();
    if (overlay && changed) stale.changed = union(stale.changed ?? null, changed);
    else stale.overlay = true;
  }

  /** The marks would hide the very pixels that the exact tools are for. */
  #visibleMarks(): { runs: Int32Array; marks: Mark[] } {
    const work = this.#easel.work.value;
    const drawn = [...(work?.pending.value ?? []).map(({ mark }) => mark), this.#pen.draft.value];
    const marks = drawn.filter((mark) => !!mark);
    if (!work || isExact(this.#easel.tool.value)) return { runs: new Int32Array(), marks };
    const editor = work.current;
    const box = isCutout(editor) && marks.every((mark) => 'points' in mark) && editor.box;
    return { runs: editor.markRuns, marks: box ? [box, ...marks] : marks };
  }

  #invalidate(): Stale {
    if (!this.#stale) {
      requestAnimationFrame(() => {
        this.#draw();
      });
    }
    return (this.#stale ??= {});
  }

  #draw(): void {
    const stale = this.#stale;
    this.#stale = null;
    const { viewport, colorOf } = this.#easel;
    const photo = this.#easel.work.value?.photo;
    if (!photo) return Object.values(this.#layers).forEach(clearLayer);
    if (!stale || !this.isShown.value) return;

    const device = (length: number): number => Math.round(length * devicePixelRatio);
    const { scale, x, y } = viewport.placement.value;
    const onCanvas = (box: Box): Box =>
      boxFromEdges(
        device(x + box.x * scale),
        device(y + box.y * scale),
        device(x + (box.x + box.width) * scale),
        device(y + (box.y + box.height) * scale),
      );
    const frame = onCanvas(photo);
    if (stale.photo) {
      const picture = this.picture.value ?? photo;
      this.#resize(device(viewport.stageSize.value.width), device(viewport.stageSize.value.height));
      clearLayer(this.#layers.photo);
      drawPicture(this.#layers.photo, onCanvas(picture), picture);
    }
    if (stale.overlay) clearLayer(this.#layers.overlay);
    const changed = stale.overlay && this.#overlay ? whole(this.#overlay) : stale.changed;
    if (this.#overlay && changed) drawOverlay(this.#layers.overlay, frame, this.#overlay, changed);
    if (stale.marks) {
      const { runs, marks } = this.#visibleMarks();
      clearLayer(this.#layers.marks);
      drawRuns(this.#layers.marks, frame, scale * devicePixelRatio, runs, colorOf);
      drawMarks(this.#layers.marks, frame, scale * devicePixelRatio, marks, colorOf);
    }
  }

  #resize(width: number, height: number): void {
    for (const { canvas } of Object.values(this.#layers)) {
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    }
  }

  #cursor(): HTMLElement {
    const { strokeLabel, brushSize, colorOf } = this.#easel;
    const cursor = h('div', { className: 'cursor' });
    effect(() => {
      const position = this.#pen.position.value;
      cursor.hidden = !position;
      cursor.style.translate = position?.map((length) => `calc(${String(length)}px - 50%)`).join(' ') ?? '';
      cursor.style.width = `${String(brushSize.value)}px`;
      cursor.style.color = colorOf(strokeLabel.value);
    });
    return cursor;
  }
}
