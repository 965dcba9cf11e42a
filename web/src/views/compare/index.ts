import './compare.css';

import { h } from '@element/dom';
import { Easel } from '@element/easel';
import { statusBar } from '@element/status-bar';
import { easelControls } from '@element/toolbar';
import { isCutout } from '@element/work';
import { computed, effect, type ReadonlySignal, signal } from '@preact/signals-core';

import { openFiles } from '../../photo/library';
import { reduced } from '../../photo/photo';
import { photoPicker } from '../../photo/picker';
import type { View } from '../../shell/view';
import { choices, note, section, toggle } from '../../ui/controls';
import { formatSize } from '../../ui/format';
import { Jobs } from '../../ui/jobs';
import { listenForShortcuts } from '../../ui/shortcuts';
import { workspace } from '../../ui/workspace';
import { cutoutDesk } from '../cutout/desk';
import { methodCard } from './card';
import { reducedMarks } from './marks';
import { sweepFigures } from './sweep';
import { type Lambda, lambdas, rivals, Trials } from './trials';

/** The size of the photos that these methods were published on. It keeps the sweep's 21 cuts to seconds. */
const maxPixels = 300_000;

export function createView(shown: ReadonlySignal<boolean>): View {
  const { opened } = cutoutDesk.showIn(shown);
  const work = computed(() => opened.value?.work ?? null);
  const easel = new Easel(work);
  const { toolbar, zoom, shortcuts } = easelControls(easel);
  const jobs = new Jobs(shown);
  const activity = computed(() => {
    if (!work.value) return cutoutDesk.element.opening.value;
    return work.value.pending.value.length > 0 ? work.value : jobs;
  });
  const lambda = signal<Lambda>(null);
  const thesis = signal(false);
  const copy = computed(() => {
    if (!work.value) return null;
    const { image, photo } = work.value;
    return image.width * image.height > maxPixels ? reduced(photo, maxPixels) : image;
  });
  const latest = computed(() => {
    const editor = work.value?.current;
    if (!copy.value || !editor || !isCutout(editor) || work.value?.pending.value.length) return null;
    return new Trials(copy.value, reducedMarks(editor, copy.value), thesis.value);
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
    const failure = work.value?.failure.value;
    if (failure) return `That did not work: ${failure.message}`;
    if (!shown.value || !copy.value) return '';
    const size =
      copy.value === work.value?.image ? '' : ` Solved on a copy reduced to ${formatSize(copy.value)}.`;
    return `Draw on any of the three: they share the editor’s marks.${size}`;
  }

  listenForShortcuts(shown, { ...shortcuts, escape: () => activity.value?.cancel() });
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
    status: statusBar(activity, hint, zoom),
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
            'so that one is used to score all three masks. Until you draw a box or both kinds of stroke, ' +
            'they get a box around the Auto cut, and if need be some background marks.',
        ),
      ),
    ],
  });
  return { element, openFiles };
}
