import { signal } from '@preact/signals-core';
import { CircleAlert, X } from 'lucide';

import { icon, iconButton } from './controls';
import { bind, h } from '@element/dom';

const shown = signal<{ summary: string; detail: string } | null>(null);

/** Says in plain words what went wrong, with the error's own message below. */
export function showError(summary: string, error: unknown): void {
  shown.value = { summary, detail: error instanceof Error ? error.message : String(error) };
}

export function dismissNotice(): void {
  shown.value = null;
}

export const notice = bind(
  h(
    'div',
    { className: 'notice', role: 'alert' },
    icon(CircleAlert),
    h(
      'div',
      {},
      h('strong', {}, () => shown.value?.summary ?? ''),
      h('p', {}, () => shown.value?.detail ?? ''),
    ),
    iconButton('Dismiss', X, dismissNotice),
  ),
  () => ({ hidden: !shown.value }),
);
