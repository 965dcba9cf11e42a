import type { ReadonlySignal } from '@preact/signals-core';

/** A view is created once and then only hidden and shown, so it keeps whatever the user did in it. */
export interface View {
  element: HTMLElement;
  /** Receives the files that are dropped or pasted while the view is shown. */
  openFiles: (files: File[]) => void;
}

export interface ViewEntry {
  /** The address of the view, after `#`. */
  id: string;
  title: string;
  /** `shown` tells the view when to work and to listen for keys. */
  load: () => Promise<{ createView: (shown: ReadonlySignal<boolean>) => View }>;
}
