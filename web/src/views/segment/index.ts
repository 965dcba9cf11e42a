import './segment.css';

import { computed, effect, type ReadonlySignal, signal } from '@preact/signals-core';

import { exportSection } from '../../export/buttons';
import { Desk } from '../../photo/desk';
import { lastNames, openFiles } from '../../photo/library';
import { photoPicker, storagePanel } from '../../photo/picker';
import type { View } from '../../shell/view';
import { section, slider } from '../../ui/controls';
import { resultFigures } from '../../ui/result-figures';
import { listenForShortcuts } from '../../ui/shortcuts';
import { editorWorkspace } from '../../ui/workspace';
import { example } from './examples';
import { formats } from './formats';
import { Palette } from './palette';

export function createView(shown: ReadonlySignal<boolean>): View {
  const { element: editor, opened } = new Desk('labels', ({ name, credit }) =>
    credit ? example(name) : { ...(lastNames.value && { names: lastNames.value }) },
  ).showIn(shown);
  const { easel, preview, shortcuts } = editor.frame;
  const palette = new Palette(easel);
  const tint = signal(45);
  effect(() => {
    preview.tint.value = tint.value / 100;
  });
  listenForShortcuts(shown, { ...shortcuts, n: () => palette.add() });

  const element = editorWorkspace('segment', editor, [
    palette.element,
    photoPicker(),
    exportSection(formats, () => opened.value),
    section('Tint', slider('Tint', tint, 0, 100)),
    section('Result', resultFigures(computed(() => opened.value?.work.change.value ?? null))),
    storagePanel(),
  ]);
  return { element, openFiles };
}
