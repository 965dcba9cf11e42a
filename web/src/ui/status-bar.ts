import { button } from './controls';
import { bind, type Child, h } from './dom';
import type { Jobs } from './jobs';

const interruptions = {
  cancelled: 'Stopped. Your work is kept.',
  failed: 'Not finished. Your work is kept.',
};

/** Shows what to do next, or the running job with a way to cancel it, or a way to take up stopped work. */
export function statusBar(jobs: Jobs, hint: () => string, ...trailing: Child[]): HTMLElement {
  const { busy } = jobs;
  const message = (): string => (jobs.interruption.value ? interruptions[jobs.interruption.value] : hint());
  const progress = h('progress', { ariaLabel: 'Progress' });
  jobs.progress.subscribe((fraction) => {
    // Without a value the bar keeps moving, which shows that a long first step is alive.
    if (fraction > 0) progress.value = fraction;
    else progress.removeAttribute('value');
  });
  const activity = h(
    'div',
    { className: 'activity' },
    h('span', {}, () => `${jobs.label.value}…`),
    progress,
    button('Cancel', null, () => {
      jobs.cancel();
    }),
  );
  const state = h(
    'div',
    { className: 'state' },
    h('p', { role: 'status' }, message),
    bind(
      button('Resume', null, () => jobs.resume()),
      () => ({ hidden: !jobs.interruption.value }),
    ),
    bind(activity, () => ({ hidden: !busy.value })),
  );
  return bind(h('footer', { className: 'status-bar' }, state, ...trailing), () => ({
    ariaBusy: String(busy.value),
  }));
}
