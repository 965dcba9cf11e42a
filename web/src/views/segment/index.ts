import './segment.css';

import { computed, effect, type ReadonlySignal, signal } from '@preact/signals-core';
import { segment, type SegmentResult } from 'histocut/worker';
import { Paintbrush } from 'lucide';

import { Easel } from '../../canvas/easel';
import { markOptions } from '../../canvas/marks';
import { type Overlay, pixel, regionOverlay } from '../../canvas/overlays';
import { Stage } from '../../canvas/stage';
import { easelControls } from '../../canvas/toolbar';
import { exportButtons } from '../../export/buttons';
import { download } from '../../export/files';
import { currentPhoto, openFiles } from '../../photo/library';
import { workingCopy } from '../../photo/photo';
import { photoPicker } from '../../photo/picker';
import type { View } from '../../shell/view';
import { section, slider } from '../../ui/controls';
import { formatSize } from '../../ui/format';
import { Jobs, timed } from '../../ui/jobs';
import { type Report, resultFigures } from '../../ui/result-figures';
import { listenForShortcuts } from '../../ui/shortcuts';
import { statusBar } from '../../ui/status-bar';
import { workspace } from '../../ui/workspace';
import { type Format, formats } from './formats';
import { createLabelling, labelColour, labellingOf } from './labelling';
import { addLabel, palette } from './palette';

/** Every stroke solves afresh, so the live result is of a copy no larger than a screen. */
const maxLivePixels = 1_000_000;

function labelOverlay(result: SegmentResult, tint: number): Overlay {
  return regionOverlay(result.labels, result, (label) => ({
    fill: pixel(labelColour(label), tint),
    outline: pixel(labelColour(label)),
  }));
}

export function createView(shown: ReadonlySignal<boolean>): View {
  const labelling = computed(() =>
    currentPhoto.value ? labellingOf(currentPhoto.value.entry) : createLabelling(),
  );
  const drawing = computed(() => labelling.value.drawing);
  const easel = new Easel(currentPhoto, drawing, labelColour, 1);
  const brush = signal(1);
  easel.tool.subscribe((tool) => {
    if (typeof tool === 'number') brush.value = tool;
  });
  const { toolbar, zoom, shortcuts } = easelControls(easel, [
    {
      // Coming back from Pan takes up the label that was last in hand.
      get value() {
        return brush.value;
      },
      label: 'Brush',
      icon: Paintbrush,
      key: 'b',
    },
  ]);
  const stage = new Stage(easel, 'The photo, to label');
  const jobs = new Jobs();
  const tint = signal(45);
  const result = signal<(SegmentResult & Report) | null>(null);
  const copy = computed(() => currentPhoto.value && workingCopy(currentPhoto.value, maxLivePixels));
  const labelsInUse = computed(
    () => new Set(markOptions(drawing.value.marks.value).strokes.map(({ label }) => label)).size,
  );

  labelling.subscribe(() => {
    easel.tool.value = 1;
    result.value = null;
  });
  effect(() => {
    if (!shown.value || !copy.value) return;
    if (labelsInUse.value < 2) {
      result.value = null;
      return;
    }
    const { image, scale } = copy.value;
    const { strokes } = markOptions(drawing.value.marks.value, scale);
    return jobs.start('Segmenting', async (control) => {
      result.value = await timed(() => segment(image, { strokes, ...control }));
    });
  });
  effect(() => stage.show(result.value && labelOverlay(result.value, tint.value / 100)));

  function save({ write, suffix }: Format): void {
    if (!currentPhoto.value) return;
    const { image, entry } = currentPhoto.value;
    const { strokes } = markOptions(drawing.value.marks.value);
    const names = labelling.value.names.value.map(({ value }) => value);
    jobs.start('Exporting', async (control) => {
      const blob = await write(await segment(image, { strokes, ...control }), names, entry.name);
      control.signal.throwIfAborted();
      download(blob, entry.name, suffix);
    });
  }

  function hint(): string {
    if (labelsInUse.value < 2)
      return 'Paint with at least two labels: one for each object, and one for the rest.';
    const reduced = shown.value && copy.value && copy.value.scale < 1 && formatSize(copy.value.image);
    return `Choose a label and paint where it belongs.${reduced ? ` Shown at ${reduced}; exports are solved at full size.` : ''}`;
  }

  const choose = (label: number) => (): void => {
    if (label <= labelling.value.names.value.length) easel.tool.value = label;
  };
  listenForShortcuts(shown, {
    ...shortcuts,
    ...Object.fromEntries([1, 2, 3, 4, 5, 6, 7, 8, 9].map((label) => [label, choose(label)])),
    n: () => addLabel(labelling.value, easel.tool),
    escape: () => jobs.cancel(),
  });

  const element = workspace('segment', {
    toolbar,
    content: [stage.element],
    status: statusBar(jobs, hint, zoom),
    panel: [
      palette(labelling, easel.tool),
      photoPicker(),
      exportButtons(formats, () => result.value !== null, save),
      section('Tint', slider('Tint', tint, 0, 100)),
      section('Result', resultFigures(result)),
    ],
  });
  return { element, openFiles };
}
