import { h } from '@element/dom';
import { computed, effect, type ReadonlySignal, signal } from '@preact/signals-core';
import { ArrowLeftRight, ImagePlus } from 'lucide';

import { depthWorkspace } from '../../depth/depth-workspace';
import { fileButton } from '../../depth/fields';
import { planesPicture } from '../../depth/plane-colours';
import { planeTable } from '../../depth/plane-table';
import { Source } from '../../depth/source';
import { readTwoPhotos, samplePhotos, twoPhotos, type TwoPhotos } from '../../depth/two-photos';
import { exportSection } from '../../export/buttons';
import type { View } from '../../shell/view';
import { button, figures, note, section } from '../../ui/controls';
import { formatDecimal, formatNumber } from '../../ui/format';
import { Jobs } from '../../ui/jobs';
import { resultFigures } from '../../ui/result-figures';
import { type Fit, fitPhotos } from './fit';
import { formats } from './formats';
import { matchesPicture } from './pictures';

const columns = { Matches: 'The matches that lie on it', '%': 'Share of the first photo' };

const countOf = (labels: Uint16Array, label: number): number =>
  labels.reduce((count, other) => count + Number(other === label), 0);

export function createView(shown: ReadonlySignal<boolean>): View {
  const jobs = new Jobs(shown);
  const source = new Source<TwoPhotos>();
  const layer = signal<'planes' | 'matches' | 'first' | 'second' | 'cloud'>('planes');
  const fit = signal<Fit | null>(null);
  const chosen = signal(0);

  effect(() => {
    const photos = source.current.value;
    fit.value = null;
    chosen.value = 0;
    if (!photos) return;
    return jobs.start('Finding planes', async (control) => {
      const result = await fitPhotos(photos, control);
      control.signal.throwIfAborted();
      fit.value = result;
    });
  });

  const photo = computed(() => source.current.value?.[layer.value === 'second' ? 'right' : 'left'] ?? null);
  const picture = computed(() => {
    if (fit.value && layer.value === 'matches') return matchesPicture(fit.value, chosen.value);
    if (fit.value && layer.value === 'planes')
      return planesPicture(fit.value.pixels, fit.value.photos.left, chosen.value);
    return photo.value;
  });
  const rows = computed(() => {
    const result = fit.value;
    if (!result) return [];
    const { labels } = result.pixels;
    return result.homographies.map((_, i) => [
      formatNumber(countOf(result.labels, i + 1)),
      formatDecimal((100 * countOf(labels, i + 1)) / labels.length, 1),
    ]);
  });

  function describe(pixel: number): string[] {
    const label = fit.value?.pixels.labels[pixel];
    if (label === undefined || layer.value === 'second') return [];
    return [label ? `plane ${String(label)}` : 'on no plane'];
  }

  function hint(): string {
    if (!fit.value) return 'Open two photos of one scene to begin.';
    if (fit.value.homographies.length === 0)
      return 'The photos have no plane in common. They must overlap, and show some detail.';
    return 'Choose a plane in the table to see it alone.';
  }

  const openSample = (): void => void source.open(samplePhotos(), 'The sample could not be loaded.');
  const openFiles = (files: File[]): void =>
    void source.open(
      readTwoPhotos(files),
      'The photos could not be opened. Choose two, or one file that holds both.',
    );
  const swap = (): void => {
    const photos = source.current.value;
    if (photos) source.current.value = { ...photos, ...twoPhotos(photos.name, photos.right, photos.left) };
  };
  openSample();

  const element = depthWorkspace('homographies', {
    shown,
    jobs,
    layer,
    layers: [
      { value: 'planes', label: 'Planes' },
      { value: 'matches', label: 'Matches' },
      { value: 'first', label: 'First' },
      { value: 'second', label: 'Second' },
    ],
    scene: photo,
    picture,
    describe,
    hint,
    panel: [
      section('Planes, most matches first', planeTable(columns, rows, chosen)),
      section(
        'Photos',
        ...fileButton('Open two photos', ImagePlus, openFiles),
        h(
          'div',
          { className: 'row' },
          button('Sample', null, openSample),
          button('Swap photos', ArrowLeftRight, swap),
        ),
        note(() => source.caption()),
      ),
      exportSection(formats, () => (fit.value?.homographies.length ? fit.value : null)),
      section(
        'Fit',
        h(
          'div',
          {},
          figures({
            Planes: () => (fit.value ? formatNumber(fit.value.homographies.length) : '–'),
            Matches: () => (fit.value ? formatNumber(fit.value.labels.length) : '–'),
            'On no plane': () => (fit.value ? formatNumber(countOf(fit.value.labels, 0)) : '–'),
          }),
          resultFigures(fit),
        ),
      ),
    ],
  });
  return { element, openFiles };
}
