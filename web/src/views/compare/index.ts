import './compare.css';

import { computed, effect, type ReadonlySignal, signal } from '@preact/signals-core';

import { cutoutTools, needsBackground } from '../../canvas/cutout-tools';
import { showsBackground } from '../../canvas/marks';
import { currentPhoto, openFiles } from '../../photo/library';
import { workingCopy } from '../../photo/photo';
import { photoPicker } from '../../photo/picker';
import type { View } from '../../shell/view';
import { choices, note, section, toggle } from '../../ui/controls';
import { h } from '../../ui/dom';
import { formatSize } from '../../ui/format';
import { Jobs } from '../../ui/jobs';
import { listenForShortcuts } from '../../ui/shortcuts';
import { statusBar } from '../../ui/status-bar';
import { workspace } from '../../ui/workspace';
import { methodCard } from './card';
import { sweepFigures } from './sweep';
import { type Lambda, lambdas, rivals, Trials } from './trials';

/** The size of the photos that these methods were published on. It keeps the sweep's 21 cuts to seconds. */
const maxPixels = 300_000;

export function createView(shown: ReadonlySignal<boolean>): View {
  const { easel, toolbar, zoom, shortcuts } = cutoutTools();
  const jobs = new Jobs();
  const lambda = signal<Lambda>(null);
  const thesis = signal(false);
  const copy = computed(() => currentPhoto.value && workingCopy(currentPhoto.value, maxPixels));
  const latest = computed(() => {
    const marks = easel.drawing.value.marks.value;
    return copy.value && showsBackground(marks) ? new Trials(copy.value, marks, thesis.value) : null;
  });
  const trials = computed(() => (shown.value ? latest.value : null));

  effect(() => {
    const [current, chosen] = [trials.value, lambda.value];
    if (!current) return;
    const withdrawals = [
      jobs.start('Cutting', (control) => current.run([chosen], control)),
      jobs.start('Sweeping λ', (control) => current.run(lambdas, control)),
    ];
    return () => withdrawals.forEach((withdraw) => withdraw());
  });

  function hint(): string {
    if (!trials.value || !copy.value) return `These methods need to see some background. ${needsBackground}`;
    const reduced =
      copy.value.scale < 1 ? ` Solved on a copy reduced to ${formatSize(copy.value.image)}.` : '';
    return `Draw on any of the three: they share the editor’s marks.${reduced}`;
  }

  listenForShortcuts(shown, { ...shortcuts, escape: () => jobs.cancel() });
  const weights = choices<Lambda>('Smoothness', lambda, [
    { value: null, label: 'Each method’s default' },
    ...lambdas.map((value) => ({ value, label: String(value) })),
  ]);
  weights.classList.add('lambdas');
  const element = workspace('compare', {
    toolbar,
    content: [
      h('div', { className: 'rivals' }, ...rivals.map((method) => methodCard(method, easel, trials, lambda))),
      sweepFigures(trials),
    ],
    status: statusBar(jobs, hint, zoom),
    panel: [
      photoPicker(),
      section('Smoothness', weights, note('The weight λ for the three cuts.')),
      section(
        'Model',
        toggle('As in Nilsson’s thesis', thesis),
        note(
          '4 neighbours, 32³ colour bins, and a boundary that costs the same on and off the photo’s edges.',
        ),
      ),
      section(
        'Reading the energies',
        note(
          'Each method minimises an energy of its own. OneCut’s and FTR’s approximate GrabCut’s, ' +
            'so that one is used to score all three masks.',
        ),
      ),
    ],
  });
  return { element, openFiles };
}
