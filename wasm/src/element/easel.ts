import { computed, type ReadonlySignal, signal } from '@preact/signals-core';

import { labelColor, markColor } from './label-colors.js';
import { strokeLabel } from './tools.js';
import type { Tool } from './types.js';
import { Viewport } from './viewport.js';
import { isCutout, type Work } from './work.js';

export const brushSizes = { min: 2, max: 80 };

/** What stages and their toolbar share: the work, the tool in hand and the zoom. */
export class Easel {
  readonly tool = signal<Tool>('box');
  /** The label that the user chose. It may have been removed since. */
  readonly chosenLabel = signal(1);
  /** The brush's diameter in CSS pixels, so that zooming in gives a finer brush. */
  readonly brushSize = signal(12);
  readonly marksVisible = signal(true);
  readonly viewport: Viewport;

  /** The labels that have names, or null for a cut-out. */
  readonly names = computed(() => {
    const editor = this.work.value?.current;
    return editor && !isCutout(editor) ? editor.names : null;
  });

  /** The label in hand. */
  readonly label = computed(() => {
    const named = Object.keys(this.names.value ?? {}).map(Number);
    return named.includes(this.chosenLabel.value)
      ? this.chosenLabel.value
      : (named.at(-1) ?? this.chosenLabel.value);
  });

  /** The label that the next stroke will have. */
  readonly strokeLabel = computed(() =>
    this.work.value ? strokeLabel(this.work.value.current, this.tool.value, this.label.value) : 0,
  );

  constructor(readonly work: ReadonlySignal<Work | null>) {
    this.viewport = new Viewport(computed(() => work.value?.image ?? null));
  }

  readonly colorOf = (label: number): string => (this.names.value ? labelColor(label) : markColor(label));
}
