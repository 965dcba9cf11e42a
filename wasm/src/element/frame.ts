import { computed, effect, type ReadonlySignal } from '@preact/signals-core';

import bars from './bars.css?inline';
import controls from './controls.css?inline';
import { h } from './dom.js';
import { Easel } from './easel.js';
import frame from './frame.css?inline';
import { Preview } from './preview.js';
import { type Shortcuts, useShortcut } from './shortcuts.js';
import stageStyles from './stage.css?inline';
import { Stage } from './stage.js';
import { type Activity, statusBar } from './status-bar.js';
import { easelControls } from './toolbar.js';
import { tools } from './tools.js';
import type { Work } from './work.js';

let sheet: CSSStyleSheet | undefined;

export interface Frame {
  easel: Easel;
  preview: Preview;
  shortcuts: Shortcuts;
}

/**
 * Fills the element's shadow root with the toolbar, the stage and the status bar.
 * @param opening What stands in the status bar while a photo opens.
 * @param failure Why the last photo did not open.
 */
export function buildFrame(
  root: ShadowRoot,
  works: ReadonlySignal<Work | null>,
  opening: ReadonlySignal<Activity | null>,
  failure: ReadonlySignal<Error | null>,
): Frame {
  const easel = new Easel(works);
  const stage = new Stage(easel, 'The photo, to draw on');
  const preview = new Preview(works, stage);
  const { toolbar, zoom, shortcuts } = easelControls(easel, preview.view);
  const activity = computed(() => opening.value ?? works.value);

  function hint(): string {
    const error = failure.value ?? works.value?.failure.value;
    if (error) return `That did not work: ${error.message}`;
    if (!works.value) return 'No photo is open.';
    if (preview.isStale.value) return 'Finishing the edges…';
    return tools.find(({ value }) => value === easel.tool.value)?.hint ?? '';
  }
  const status = statusBar(activity, hint, zoom);
  effect(() => {
    const isOutdated = !!opening.value || !!works.value?.pending.value.length || preview.isStale.value;
    stage.element.classList.toggle('outdated', isOutdated);
    stage.element.ariaBusy = String(isOutdated && !works.value?.interruption.value);
    stage.element.inert = toolbar.inert = !!opening.value || !works.value;
  });

  // A constructed sheet is allowed where a content security policy forbids inline styles.
  if (!sheet) (sheet = new CSSStyleSheet()).replaceSync(controls + bars + stageStyles + frame);
  root.adoptedStyleSheets = [sheet];
  toolbar.append(h('slot', { name: 'toolbar' }));
  for (const [name, element] of Object.entries({ toolbar, stage: stage.element, status })) {
    element.part.add(name);
    root.append(element);
  }
  root.addEventListener('keydown', (event) => useShortcut(event as KeyboardEvent, shortcuts));
  return { easel, preview, shortcuts };
}
