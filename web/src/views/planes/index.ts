import { computed, effect, type ReadonlySignal, signal } from '@preact/signals-core';
import { fitPlanes } from 'histocut/worker';
import { ImagePlus, Palette } from 'lucide';

import { rampLegend, usualRange } from '../../depth/colour-map';
import { depthWorkspace } from '../../depth/depth-workspace';
import { exportSection } from '../../export/buttons';
import { fileButton } from '../../depth/fields';
import { planesPicture } from '../../depth/plane-colours';
import { Source } from '../../depth/source';
import type { View } from '../../shell/view';
import { button, figures, note, section } from '../../ui/controls';
import { bind, h } from '@element/dom';
import { formatDecimal, formatNumber } from '../../ui/format';
import { Jobs, timed } from '../../ui/jobs';
import { resultFigures } from '../../ui/result-figures';
import { cameraPanel } from './camera';
import { cloudOf, type Fit, formats } from './formats';
import { depthPicture, type Frame, readFrame, sampleFrame, withColour } from './frame';
import { fitTable } from './table';

export function createView(shown: ReadonlySignal<boolean>): View {
  const jobs = new Jobs(shown);
  const source = new Source<Frame>();
  const { camera, element: cameraSection } = cameraPanel(source.current);
  const layer = signal<'planes' | 'depth' | 'photo' | 'cloud'>('planes');
  const fit = signal<Fit | null>(null);
  const chosen = signal(0);

  effect(() => {
    const [frame, { intrinsics, isGuess }] = [source.current.value, camera.value];
    fit.value = null;
    chosen.value = 0;
    if (!frame) return;
    return jobs.start('Finding planes', async (control) => {
      const result = await timed(control, (timing) =>
        fitPlanes(frame.depth, { ...intrinsics, color: frame.color, ...timing }),
      );
      control.signal.throwIfAborted();
      fit.value = {
        ...result,
        name: frame.name,
        frame,
        count: result.planes.length,
        depthScale: intrinsics.depthScale,
        cameraIsGuess: isGuess,
      };
    });
  });

  const range = computed(() =>
    usualRange(source.current.value?.depth.data.filter(Boolean) ?? new Uint16Array(1)),
  );
  const depthMap = computed(() => source.current.value && depthPicture(source.current.value, range.value));
  const ground = computed(() => source.current.value?.color ?? depthMap.value);
  const tinted = computed(
    () => fit.value && ground.value && planesPicture(fit.value, ground.value, chosen.value),
  );
  const picture = computed(() => {
    if (layer.value === 'depth') return depthMap.value;
    return (layer.value === 'photo' ? null : tinted.value) ?? ground.value;
  });
  const cloud = computed(() => {
    const [result, colours] = [fit.value, tinted.value];
    return result && colours && (() => cloudOf(result, colours));
  });

  const metres = (depth: number): string =>
    `${formatDecimal(depth / camera.value.intrinsics.depthScale, 2)} m${camera.value.isGuess ? '?' : ''}`;
  function describe(pixel: number): string[] {
    const [depth, label] = [source.current.value?.depth.data[pixel], fit.value?.labels[pixel]];
    if (!depth) return ['no depth'];
    return [
      `depth ${metres(depth)}`,
      ...(fit.value ? [label ? `plane ${String(label)}` : 'on no plane'] : []),
    ];
  }

  function hint(): string {
    if (!fit.value) return 'Open a depth image to begin.';
    if (fit.value.planes.length === 0) return 'There are no planes in this frame.';
    return 'Point at the picture to read it. Choose a plane in the table to see it alone.';
  }

  const openSample = (): void => void source.open(sampleFrame(), 'The sample could not be loaded.');
  const openFiles = (files: File[]): void =>
    void source.open(
      readFrame(files),
      'The frame could not be opened. Choose a 16-bit depth PNG, alone or with its photo.',
    );
  const openPhoto = ([file]: File[]): void => {
    const frame = source.current.value;
    if (frame && file) void source.open(withColour(frame, file), 'The photo could not be added.');
  };
  openSample();

  const legend = rampLegend(
    () => `far ${metres(range.value[1])}`,
    () => `${metres(range.value[0])} near`,
  );
  const element = depthWorkspace('planes', {
    shown,
    jobs,
    layer,
    layers: [
      { value: 'planes', label: 'Planes' },
      { value: 'depth', label: 'Depth' },
      { value: 'photo', label: 'Photo' },
    ],
    scene: source.current,
    picture,
    cloud,
    describe,
    hint,
    legend: bind(legend, () => ({ inert: picture.value !== depthMap.value })),
    panel: [
      section(
        'Planes, largest first',
        fitTable(fit, chosen),
        note(() =>
          camera.value.isGuess ? 'Distances and angles are guesses until the camera is known.' : '',
        ),
      ),
      section(
        'Frame',
        ...fileButton('Open depth, and its photo', ImagePlus, openFiles),
        h(
          'div',
          { className: 'row' },
          button('Sample', null, openSample),
          ...fileButton('Add a photo', Palette, openPhoto),
        ),
        note(() => source.caption()),
      ),
      exportSection(formats, () => fit.value),
      cameraSection,
      section(
        'Fit',
        h(
          'div',
          {},
          figures({
            Planes: () => (fit.value ? formatNumber(fit.value.planes.length) : '–'),
            'Depth noise': () => (fit.value ? `${formatDecimal(1000 * fit.value.noise, 1)} mm` : '–'),
          }),
          resultFigures(fit),
        ),
      ),
    ],
  });
  return { element, openFiles };
}
