import { effect } from '@preact/signals-core';
import type { Box } from 'histocut/worker';

import { context2d, h } from '../ui/dom';
import type { Easel } from './easel';
import { boxFromEdges, union, whole } from './geometry';
import { keyboardHelp, listenToKeyboard } from './keyboard-input';
import { clearLayer, drawMarks, drawOverlay, drawPhoto } from './layers';
import type { Mark } from './marks';
import type { Overlay } from './overlays';
import { Pen } from './pen';
import { listenToPointers } from './pointer-input';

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
      if (width > 0 && height > 0) easel.viewport.stageSize.value = { width, height };
    }).observe(this.element);
    for (const cause of [easel.photo, easel.viewport.placement, easel.viewport.stageSize]) {
      cause.subscribe(() => {
        Object.assign(this.#invalidate(), { photo: true, overlay: true, marks: true });
      });
    }
    effect(() => {
      this.#layers.marks.canvas.hidden = !easel.marksVisible.value;
      this.element.dataset.tool = typeof easel.tool.value === 'number' ? 'brush' : easel.tool.value;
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

  #visibleMarks(): readonly Mark[] {
    const marks = this.#easel.drawing.value.marks.value;
    return this.#pen.draft.value ? [...marks, this.#pen.draft.value] : marks;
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
    const { viewport, colourOf } = this.#easel;
    const photo = this.#easel.photo.value;
    if (!stale || !photo) return;

    const device = (length: number): number => Math.round(length * devicePixelRatio);
    const { scale, x, y } = viewport.placement.value;
    const { width, height } = photo.image;
    const frame = boxFromEdges(device(x), device(y), device(x + width * scale), device(y + height * scale));
    if (stale.photo) {
      this.#resize(device(viewport.stageSize.value.width), device(viewport.stageSize.value.height));
      drawPhoto(this.#layers.photo, frame, photo);
    }
    if (stale.overlay) clearLayer(this.#layers.overlay);
    const changed = stale.overlay && this.#overlay ? whole(this.#overlay) : stale.changed;
    if (this.#overlay && changed) drawOverlay(this.#layers.overlay, frame, this.#overlay, changed);
    if (stale.marks)
      drawMarks(this.#layers.marks, frame, scale * devicePixelRatio, this.#visibleMarks(), colourOf);
  }

  #resize(width: number, height: number): void {
    for (const { canvas } of Object.values(this.#layers)) {
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    }
  }

  #cursor(): HTMLElement {
    const { tool, brushSize, colourOf } = this.#easel;
    const cursor = h('div', { className: 'cursor' });
    effect(() => {
      const position = this.#pen.position.value;
      cursor.hidden = !position;
      cursor.style.translate = position?.map((length) => `calc(${String(length)}px - 50%)`).join(' ') ?? '';
      cursor.style.width = `${String(brushSize.value)}px`;
      cursor.style.color = typeof tool.value === 'number' ? colourOf(tool.value) : '';
    });
    return cursor;
  }
}
