import { computed, effect, type ReadonlySignal, signal } from '@preact/signals-core';

import { clamp, type Size } from '@element/geometry';
import { directions } from '@element/keyboard-input';
import type { Point } from '@element/geometry';
import { listenToPointers } from '@element/pointer-input';
import { Viewport } from '@element/viewport';
import { context2d, h } from '@element/dom';

/** A picture to zoom, pan and point at. The zoom lasts as long as `scene` is the same object. */
export class MapView {
  readonly element: HTMLElement;
  readonly viewport: Viewport;
  /** The index of the pixel under the pointer, or under the keyboard's cursor. */
  readonly pixel: ReadonlySignal<number | null>;
  readonly #position = signal<Point | null>(null);

  constructor(scene: ReadonlySignal<Size | null>, picture: ReadonlySignal<ImageData | null>) {
    const viewport = (this.viewport = new Viewport(scene));
    const position = this.#position;
    const [canvas, cursor] = [h('canvas'), h('div', { className: 'probe' })];
    this.element = h('div', { className: 'map', tabIndex: 0, role: 'application' }, canvas, cursor);
    this.element.ariaLabel = 'The picture';
    this.element.ariaDescription = 'Arrow keys move a cursor that reads the values, faster with Shift.';

    this.pixel = computed(() => {
      if (!position.value || !scene.value) return null;
      const { width, height } = scene.value;
      const [x, y] = viewport.toPhoto(position.value);
      return x >= 0 && y >= 0 && x < width && y < height ? Math.floor(y) * width + Math.floor(x) : null;
    });
    effect(() => {
      if (!picture.value) return;
      Object.assign(canvas, { width: picture.value.width, height: picture.value.height });
      context2d(canvas).putImageData(picture.value, 0, 0);
    });
    effect(() => {
      const { scale, x, y } = viewport.placement.value;
      canvas.style.transform = `matrix(${[scale, 0, 0, scale, x, y].join()})`;
      canvas.style.imageRendering = scale < 3 ? 'auto' : 'pixelated';
    });
    effect(() => {
      cursor.hidden = !position.value;
      cursor.style.translate = position.value?.map((length) => `${String(length)}px`).join(' ') ?? '';
    });
    new ResizeObserver(() => {
      const { clientWidth: width, clientHeight: height } = this.element;
      if (width > 0 && height > 0) viewport.stageSize.value = { width, height };
    }).observe(this.element);

    const move = (to: Point): void => void (position.value = to);
    const idle = (): void => undefined;
    const probe = { position, move, down: idle, up: idle, abandon: idle };
    listenToPointers(this.element, { tool: signal('pan'), viewport }, probe);
    // A finger does not hover, so a tap leaves the cursor where it was made.
    this.element.onclick = ({ clientX, clientY }) => {
      const { left, top } = this.element.getBoundingClientRect();
      move([clientX - left, clientY - top]);
    };
    this.element.onkeydown = (event) => this.#step(event);
    this.element.onblur = () => (position.value = null);
  }

  /** At the edge, the arrows move the picture instead of the cursor. */
  #step(event: KeyboardEvent): void {
    const direction = directions[event.key];
    if (!direction || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const { width, height } = this.viewport.stageSize.value;
    const from = this.#position.value ?? this.viewport.centre;
    const distance = event.shiftKey ? 40 : 5;
    const [x, y] = [from[0] + direction[0] * distance, from[1] + direction[1] * distance];
    const to: Point = [clamp(x, 0, width), clamp(y, 0, height)];
    if (to[0] !== x || to[1] !== y) this.viewport.pan(to[0] - x, to[1] - y);
    this.#position.value = to;
  }
}
