import { isCutout } from '@element/work';
import { computed, type ReadonlySignal, signal } from '@preact/signals-core';
import type { CutoutMethod } from 'histocut/worker';

import { exportSection } from '../../export/buttons';
import { openFiles } from '../../photo/library';
import { photoPicker, storagePanel } from '../../photo/picker';
import type { View } from '../../shell/view';
import { choices, note, section } from '../../ui/controls';
import { resultFigures } from '../../ui/result-figures';
import { listenForShortcuts } from '../../ui/shortcuts';
import { editorWorkspace } from '../../ui/workspace';
import { methods } from '../methods';
import { cutoutDesk } from './desk';
import { finishPanel } from './finish';
import { formats } from './formats';

/** The method is part of the work, so that undo brings the last one back. */
function methodPanel(): HTMLElement {
  const { work } = cutoutDesk.element;
  const coming = signal<CutoutMethod | null>(null);
  const method = {
    get value(): CutoutMethod {
      const editor = work.value?.current;
      return coming.value ?? (editor && isCutout(editor) ? editor.method : 'auto');
    },
    set value(chosen) {
      const editor = work.value?.editor;
      if (!editor || !isCutout(editor)) return;
      work.value?.perform({
        run(controls) {
          coming.value = chosen;
          return editor.setMethod(chosen, controls).finally(() => (coming.value = null));
        },
      });
    },
  };
  return section(
    'Method',
    choices('Method', method, Object.values(methods)),
    note(() => methods[method.value].summary),
    resultFigures(computed(() => cutoutDesk.opened.value?.work.change.value ?? null)),
  );
}

export function createView(shown: ReadonlySignal<boolean>): View {
  const { element: editor, opened } = cutoutDesk.showIn(shown);
  listenForShortcuts(shown, editor.frame.shortcuts);
  const element = editorWorkspace('cutout', editor, [
    photoPicker(),
    finishPanel(editor),
    exportSection(formats, () => opened.value),
    methodPanel(),
    storagePanel(),
  ]);
  return { element, openFiles };
}
