/** Actions by lower-case key. `mod+` stands for Ctrl or ⌘, and `mod+shift+` for either with Shift. One that gives false has not used the key. */
export type Shortcuts = Record<string, () => unknown>;

function chord(event: KeyboardEvent): string {
  const key = event.key.toLowerCase();
  // Many layouts need AltGr or Option to type brackets, and AltGr may report as Ctrl with Alt.
  if (event.altKey) return /^[a-z0-9]/.test(key) ? '' : key;
  if (!event.ctrlKey && !event.metaKey) return key;
  return event.shiftKey ? `mod+shift+${key}` : `mod+${key}`;
}

/** Runs the action of a key, unless it is typed into a field or has been used already. */
export function useShortcut(event: KeyboardEvent, shortcuts: Shortcuts): void {
  const [target] = event.composedPath();
  const isText = target instanceof HTMLInputElement && ['text', 'number'].includes(target.type);
  const action = shortcuts[chord(event)];
  if (!action || isText || event.defaultPrevented) return;
  if (target instanceof HTMLSelectElement && /^[a-z]$/.test(chord(event))) return;
  if (action() !== false) event.preventDefault();
}
