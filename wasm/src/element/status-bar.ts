import { effect, type ReadonlySignal } from '@preact/signals-core';

import { button } from './controls.js';
import { bind, type Child, h } from './dom.js';

/** Work that takes time, as the status bar sees it. */
export interface Activity {
  busy: ReadonlySignal<boolean>;
  label: ReadonlySignal<string>;
  progress: ReadonlySignal<number>;
  canCancel: ReadonlySignal<boolean>;
  /** Why the work stopped short. */
  interruption: ReadonlySignal<'cancelled' | 'failed' | null>;
  cancel(): void;
  resume(): void;
}

const interruptions = {
  cancelled: 'Stopped. Your work is kept.',
  failed: 'Not finished. Your work is kept.',
};

/** Shows what to do next, or the running job with a way to cancel it, or a way to take up stopped work. */
export function statusBar(
  activity: ReadonlySignal<Activity | null>,
  hint: () => string,
  ...trailing: Child[]
): HTMLElement {
  const isBusy = (): boolean => !!activity.value?.busy.value;
  const interruption = () => activity.value?.interruption.value;
  const message = (): string => {
    const reason = interruption();
    return reason ? interruptions[reason] : hint();
  };
  const progress = h('progress', { ariaLabel: 'Progress' });
  effect(() => {
    const fraction = activity.value?.progress.value;
    // Without a value the bar keeps moving, which shows that a long first step is alive.
    if (fraction) progress.value = fraction;
    else progress.removeAttribute('value');
  });
  const cancel = button('Cancel', null, () => activity.value?.cancel());
  const running = h(
    'div',
    { className: 'activity' },
    h('span', {}, () => `${activity.value?.label.value ?? ''}…`),
    progress,
    bind(cancel, () => ({ hidden: !activity.value?.canCancel.value })),
  );
  const state = h(
    'div',
    { className: 'state' },
    h('p', { role: 'status' }, message),
    bind(
      button('Resume', null, () => activity.value?.resume()),
      () => ({ hidden: !interruption() }),
    ),
    bind(running, () => ({ hidden: !isBusy() })),
  );
  return bind(h('footer', { className: 'status-bar' }, state, ...trailing), () => ({
    ariaBusy: String(isBusy()),
  }));
}
