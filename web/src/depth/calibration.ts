import { signal } from '@preact/signals-core';

import { type Field, numberFields } from './fields';

/**
 * A camera's numbers. What the user types is kept for each file of their own that they open, whenever they typed it.
 * A sample opens with its own camera, and none of its numbers passes to another file.
 */
export class Calibration<Values extends { [Name in keyof Values]: number | undefined }> {
  readonly values;
  #typed: Partial<Values> = {};

  constructor(start: Values) {
    this.values = signal(start);
  }

  get hasTyped(): boolean {
    return Object.keys(this.#typed).length > 0;
  }

  showSample(values: Values): void {
    this.values.value = values;
  }

  /** Shows what was typed, over some other values. */
  showOwn(others: Values): void {
    this.values.value = { ...others, ...this.#typed };
  }

  forgetTyped(): void {
    this.#typed = {};
  }

  fields(fields: Field<Values>[], onEdit?: () => void): HTMLElement {
    return numberFields(this.values, fields, (name) => {
      this.#typed[name] = this.values.peek()[name];
      onEdit?.();
    });
  }
}
