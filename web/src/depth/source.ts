import { signal } from '@preact/signals-core';

import type { Size } from '@element/geometry';
import { formatSize } from '../ui/format';
import { dismissNotice, showError } from '../ui/notice';

export interface Input extends Size {
  /** The file that exports are named after. */
  name: string;
  /** Only a sample has one. */
  credit?: string;
}

/** What a view has open. Files that cannot be read change nothing, and of two openings the later counts. */
export class Source<Opened extends Input> {
  readonly current = signal<Opened | null>(null);
  readonly #opening = signal<Promise<Opened> | null>(null);

  async open(reading: Promise<Opened>, failure: string): Promise<void> {
    dismissNotice();
    this.#opening.value = reading;
    try {
      const opened = await reading;
      if (this.#opening.value === reading) this.current.value = opened;
    } catch (error) {
      showError(failure, error);
    }
    if (this.#opening.value === reading) this.#opening.value = null;
  }

  caption(): string {
    if (this.#opening.value) return 'Opening the files…';
    const input = this.current.value;
    return input ? [input.name, formatSize(input), input.credit].filter(Boolean).join(' · ') : '';
  }
}
