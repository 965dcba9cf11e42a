import type { ReadonlySignal } from '@preact/signals-core';

import { type Shortcuts, useShortcut } from '@element/shortcuts';

/** Listens on the whole page while `shown`. */
export function listenForShortcuts(shown: ReadonlySignal<boolean>, shortcuts: Shortcuts): void {
  addEventListener('keydown', (event) => shown.value && useShortcut(event, shortcuts));
}
