import { computed, effect, signal } from '@preact/signals-core';

import { h } from '@element/dom';
import { dismissNotice, showError } from '../ui/notice';
import type { View, ViewEntry } from './view';

/** Shows the view that the address names. Returns a getter for that view, which may still be loading. */
export function startRouter(entries: [ViewEntry, ...ViewEntry[]]): () => Promise<View | undefined> {
  const addressed = (): ViewEntry => entries.find(({ id }) => location.hash === `#${id}`) ?? entries[0];
  const current = signal(addressed());
  const loaded = new Map<ViewEntry, Promise<View | undefined>>();

  async function load(entry: ViewEntry): Promise<View | undefined> {
    try {
      const shown = computed(() => current.value === entry);
      const view = (await entry.load()).createView(shown);
      document.querySelector('main')?.append(view.element);
      effect(() => {
        view.element.hidden = !shown.value;
      });
      return view;
    } catch (error) {
      loaded.delete(entry);
      showError(`The ${entry.title} view could not be loaded.`, error);
      return undefined;
    }
  }

  function currentView(): Promise<View | undefined> {
    const view = loaded.get(current.value) ?? load(current.value);
    loaded.set(current.value, view);
    return view;
  }

  for (const entry of entries) {
    const link = h('a', { href: `#${entry.id}` }, entry.title);
    document.querySelector('nav')?.append(link);
    effect(() => {
      link.ariaCurrent = current.value === entry ? 'page' : null;
    });
  }
  addEventListener('hashchange', () => {
    dismissNotice();
    current.value = addressed();
  });
  effect(() => {
    document.title = `${current.value.title} · histocut`;
    void currentView();
  });
  return currentView;
}
