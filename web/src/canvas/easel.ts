import { computed, type ReadonlySignal, type Signal, signal } from '@preact/signals-core';

import type { Photo } from '../photo/photo';
import type { Drawing } from './marks';
import { Viewport } from './viewport';

/** A number is the brush that paints that label. */
export type Tool = 'box' | 'pan' | number;

export const brushSizes = { min: 2, max: 80 };

/** What a view's stages and toolbar share: the photo, the marks on it, the tool in hand and the zoom. */
export class Easel {
  readonly tool: Signal<Tool>;
  /** The brush's diameter in CSS pixels, so that zooming in gives a finer brush. */
  readonly brushSize = signal(12);
  readonly marksVisible = signal(true);
  readonly viewport: Viewport;

  constructor(
    readonly photo: ReadonlySignal<Photo | null>,
    readonly drawing: ReadonlySignal<Drawing>,
    readonly colourOf: (label: number) => string,
    tool: Tool,
  ) {
    this.tool = signal(tool);
    this.viewport = new Viewport(computed(() => photo.value?.image ?? null));
  }
}
