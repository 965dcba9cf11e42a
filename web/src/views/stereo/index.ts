import { computed, type ReadonlySignal, signal } from '@preact/signals-core';
import { ArrowLeftRight, ImagePlus } from 'lucide';

import { rampLegend, type Range, usualRange } from '../../depth/colour-map';
import { depthWorkspace } from '../../depth/depth-workspace';
import { exportSection } from '../../export/buttons';
import { fileButton } from '../../depth/fields';
import { Source } from '../../depth/source';
import { samplePhotos } from '../../depth/two-photos';
import type { View } from '../../shell/view';
import { button, note, section, toggle } from '../../ui/controls';
import { bind, h } from '@element/dom';
import { formatDecimal, formatNumber } from '../../ui/format';
import { Jobs } from '../../ui/jobs';
import { dismissNotice } from '../../ui/notice';
import { formats } from './formats';
import { Matcher } from './matcher';
import { methodPanel } from './method-panel';
import { exchanged, type Pair, readPair } from './pair';
import { disparityPicture } from './pictures';
import { cloudOf, rigPanel } from './rig';

export function createView(shown: ReadonlySignal<boolean>): View {
  const jobs = new Jobs(shown);
  const source = new Source<Pair>();
  const matcher = new Matcher(source.current, jobs);
  const { latest, finished } = matcher;
  const layer = signal<'disparity' | 'left' | 'right' | 'cloud'>('disparity');
  const [occlusions, boundaries] = [signal(false), signal(true)];
  const { rig, element: rigSection } = rigPanel(source.current, matcher.preview);
  matcher.range.subscribe(dismissNotice);

  // The preview sets the scale, so that a colour means the same with every method.
  const range = computed((): Range =>
    matcher.preview.value ? usualRange(matcher.preview.value.disparity) : [0, 1],
  );
  const map = computed(() => {
    const markings = { occlusions: occlusions.value, boundaries: boundaries.value };
    return latest.value && disparityPicture(latest.value, latest.value.pair.left, range.value, markings);
  });
  const picture = computed(() => {
    const photo = source.current.value?.[layer.value === 'right' ? 'right' : 'left'] ?? null;
    return (layer.value === 'disparity' ? map.value : null) ?? photo;
  });
  const cloud = computed(() => {
    const [match, camera] = [latest.value, rig.value];
    return match && (() => cloudOf(match, match.pair.left, camera));
  });

  function describe(pixel: number): string[] {
    const disparity = latest.value?.disparity[pixel];
    if (disparity === undefined || layer.value === 'right') return [];
    const { fx, baseline, disparityOffset } = rig.value;
    const depth = (fx * baseline) / (disparity + disparityOffset);
    return [
      `disparity ${formatDecimal(disparity, 2)} px`,
      ...(!rig.value.doubt && depth > 0 && depth < Infinity ? [`depth ${formatDecimal(depth, 2)} m`] : []),
      ...(latest.value?.occluded[pixel] ? ['inferred'] : []),
    ];
  }

  function hint(): string {
    if (!latest.value) return 'Open two photos of one scene to begin.';
    return latest.value.report.swapped
      ? 'The right view seems to come first, so the views may be swapped.'
      : 'Point at the picture to read its disparity.';
  }

  /** What was done to the files to make a pair of them. */
  function changes(): string {
    const [pair, rows] = [source.current.value, latest.value?.report.misalignment];
    return [
      ...(pair?.wasExchanged ? ['The views are in the opposite order to the files.'] : []),
      ...(pair?.wasRectified ? ['The photos were rectified.'] : []),
      ...(rows ? [`The right view was ${formatDecimal(rows, 1)} rows out of line, and was corrected.`] : []),
    ].join(' ');
  }

  const openSample = (): void => void source.open(samplePhotos(), 'The sample could not be loaded.');
  const openFiles = (files: File[]): void =>
    void source.open(
      readPair(files),
      'The pair could not be opened. Choose two photos of one scene, an MPO file, or one file with both side by side.',
    );
  const swap = (): void => {
    dismissNotice();
    source.current.value &&= exchanged(source.current.value);
  };
  openSample();

  const legend = rampLegend(
    () => `far ${formatNumber(range.value[0])}`,
    () => `${formatNumber(range.value[1])} px near`,
  );
  const element = depthWorkspace('stereo', {
    shown,
    jobs,
    layer,
    layers: [
      { value: 'disparity', label: 'Disparity' },
      { value: 'left', label: 'Left' },
      { value: 'right', label: 'Right' },
    ],
    scene: source.current,
    picture,
    cloud,
    describe,
    hint,
    legend: bind(legend, () => ({ inert: layer.value !== 'disparity' || !latest.value })),
    panel: [
      section(
        'Pair',
        ...fileButton('Open two photos, or a 3D photo', ImagePlus, openFiles),
        h(
          'div',
          { className: 'row' },
          button('Sample', null, openSample),
          button('Swap views', ArrowLeftRight, swap),
        ),
        note(() => source.caption()),
        note(changes),
        toggle('Black out inferred pixels', occlusions),
      ),
      methodPanel(matcher, boundaries),
      exportSection(
        formats,
        () => finished.value && { name: finished.value.pair.name, match: finished.value, rig: rig.value },
      ),
      rigSection,
    ],
  });
  return { element, openFiles };
}
