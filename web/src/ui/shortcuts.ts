import type { ReadonlySignal } from '@preact/signals-core';

/** Actions by lower-case key. `mod+` stands for Ctrl or ⌘, and `mod+shift+` for either with Shift. */
export type Shortcuts = Record<string, () => void>;

function chord(event: KeyboardEvent): string {
  const key = event.key.toLowerCase();
  // Many layouts need AltGr or Option to type brackets, and AltGr may report as Ctrl with Alt.
  if (event.altKey) return /^[a-z0-9]/.test(key) ? '' : key;
  if (!event.ctrlKey && !event.metaKey) return key;
  return event.shiftKey ? `mod+shift+${key}` : `mod+${key}`;
}

/** Listens on the whole page while `shown`, except in text fields. */
export function listenForShortcuts(shown: ReadonlySignal<boolean>, shortcuts: Shortcuts): void {
  addEventListener('keydown', (event) => {
    const typing = event.target instanceof HTMLInputElement && event.target.type === 'text';
    const action = shortcuts[chord(event)];
    if (!action || !shown.value || typing || event.defaultPrevented) return;
    event.preventDefault();
    action();
  });
}
