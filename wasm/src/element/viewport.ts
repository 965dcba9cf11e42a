import { computed, type ReadonlySignal, signal } from '@preact/signals-core';

import { clamp, type Point, type Size } from './geometry.js';

/** Where the photo lies on the stage, in CSS pixels: stage = photo × scale + (x, y). */
export interface Placement {
  scale: number;
  x: number;
  y: number;
}

const maxScale = 32;
/** This much of the photo always stays on the stage, in CSS pixels. */
const keptInSight = 48;

/** Zoom and pan. Stages of one size that share a viewport move together. */
export class Viewport {
  readonly stageSize = signal<Size>({ width: 0, height: 0 });
  readonly #photo: ReadonlySignal<Size | null>;
  /** The user's own placement, which lapses when another photo is opened. */
  readonly #chosen = signal<{ photo: WeakRef<Size>; placement: Placement } | null>(null);

  readonly #fitted = computed((): Placement => {
    const { width, height } = this.#photo.value ?? { width: 1, height: 1 };
    const stage = this.stageSize.value;
    // The margin leaves room to start a box outside the photo.
    const scale = clamp(0.95 * Math.min(stage.width / width, stage.height / height), 1e-3, maxScale);
    return { scale, x: (stage.width - width * scale) / 2, y: (stage.height - height * scale) / 2 };
  });

  readonly placement = computed(() => {
    const chosen = this.#chosen.value;
    return chosen?.photo.deref() === this.#photo.value ? chosen.placement : this.#fitted.value;
  });

  constructor(photo: ReadonlySignal<Size | null>) {
    this.#photo = photo;
  }

  get centre(): Point {
    return [this.stageSize.value.width / 2, this.stageSize.value.height / 2];
  }

  toPhoto([stageX, stageY]: Point): Point {
    const { scale, x, y } = this.placement.value;
    return [(stageX - x) / scale, (stageY - y) / scale];
  }

  fit(): void {
    this.#chosen.value = null;
  }

  pan(dx: number, dy: number): void {
    const { scale, x, y } = this.placement.value;
    this.#place({ scale, x: x + dx, y: y + dy });
  }

  /** The part of the photo that is under `anchor` stays there. */
  zoom(factor: number, anchor: Point = this.centre): void {
    const scale = clamp(this.placement.value.scale * factor, this.#fitted.value.scale / 2, maxScale);
    const [x, y] = this.toPhoto(anchor);
    this.#place({ scale, x: anchor[0] - x * scale, y: anchor[1] - y * scale });
  }

  #place({ scale, x, y }: Placement): void {
    const photo = this.#photo.value;
    if (!photo) return;
    const stage = this.stageSize.value;
    const placement = {
      scale,
      x: clamp(x, keptInSight - photo.width * scale, stage.width - keptInSight),
      y: clamp(y, keptInSight - photo.height * scale, stage.height - keptInSight),
    };
    this.#chosen.value = { photo: new WeakRef(photo), placement };
  }
}
