import { computed, effect, type ReadonlySignal, signal, untracked } from '@preact/signals-core';
import type { CutoutMethod } from 'histocut/worker';

import { cutoutTools, needsBackground } from '../../canvas/cutout-tools';
import { Stage } from '../../canvas/stage';
import { exportButtons } from '../../export/buttons';
import { download } from '../../export/files';
import { currentPhoto, openFiles } from '../../photo/library';
import { photoPicker } from '../../photo/picker';
import type { View } from '../../shell/view';
import { choices, note, section } from '../../ui/controls';
import { Jobs } from '../../ui/jobs';
import { resultFigures } from '../../ui/result-figures';
import { listenForShortcuts } from '../../ui/shortcuts';
import { statusBar } from '../../ui/status-bar';
import { workspace } from '../../ui/workspace';
import { methods } from '../methods';
import { type Format, formats } from './formats';
import { Preview } from './preview';
import { Session } from './session';
import { canCut } from './solvers';

function hint(session: Session | null): string {
  if (!session) return 'Open a photo to begin.';
  const marks = session.photo.entry.drawing.marks.value;
  if (canCut(marks, session.method)) {
    return 'With Box, tap another object or drag around it. Paint over any mistake with Object or Background.';
  }
  return `${methods[session.method].label} also needs to see some background. ${needsBackground}`;
}

export function createView(shown: ReadonlySignal<boolean>): View {
  const { easel, toolbar, zoom, shortcuts } = cutoutTools();
  const stage = new Stage(easel, 'The photo, to draw on');
  const jobs = new Jobs();
  const preview = new Preview();
  const method = signal<CutoutMethod>('auto');
  const session = signal<Session | null>(null);
  const cut = computed(() => session.value?.cut.value);

  effect(() => {
    if (!currentPhoto.value) return;
    const opened = new Session(currentPhoto.value, method.value);
    const marks = computed(() => (shown.value ? opened.photo.entry.drawing.marks.value : null));
    const stopFollowing = marks.subscribe((wanted) => {
      if (wanted) opened.update(jobs);
    });
    const detach = untracked(() => preview.attach(opened, stage, jobs, shown));
    session.value = opened;
    return () => {
      stopFollowing();
      detach();
      opened.close();
    };
  });

  effect(() => {
    stage.element.classList.toggle('finished', preview.mode.value !== 'overlay' && Boolean(cut.value));
  });

  function save({ write, suffix }: Format): void {
    const from = session.value;
    if (!from) return;
    jobs.start('Exporting', async (control) => {
      await from.catchUp(control);
      const mask = from.cut.value?.mask;
      if (!mask) return;
      const blob = await write({ photo: from.photo, mask, soft: preview.soft.value }, control);
      control.signal.throwIfAborted();
      download(blob, from.photo.entry.name, suffix);
    });
  }

  listenForShortcuts(shown, {
    ...shortcuts,
    '1': () => (preview.mode.value = 'overlay'),
    '2': () => (preview.mode.value = 'cutout'),
    '3': () => (preview.mode.value = 'matte'),
    escape: () => jobs.cancel(),
  });

  const element = workspace('cutout', {
    toolbar,
    content: [stage.element],
    status: statusBar(jobs, () => hint(session.value), zoom),
    panel: [
      photoPicker(),
      preview.controls(),
      exportButtons(formats, () => Boolean(cut.value), save),
      section(
        'Method',
        choices('Method', method, Object.values(methods)),
        note(() => methods[method.value].summary),
        resultFigures(computed(() => cut.value?.report ?? null)),
      ),
    ],
  });
  return { element, openFiles };
}
