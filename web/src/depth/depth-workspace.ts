import './depth.css';

import { computed, effect, type ReadonlySignal, type Signal, signal, untracked } from '@preact/signals-core';
import type { PointCloud } from 'histocut/worker';
import { Maximize, ZoomIn, ZoomOut } from 'lucide';

import type { Size } from '@element/geometry';
import { type Choice, choices, iconButton } from '../ui/controls';
import { bind, h } from '@element/dom';
import type { Jobs } from '../ui/jobs';
import { listenForShortcuts } from '../ui/shortcuts';
import { statusBar } from '@element/status-bar';
import { workspace } from '../ui/workspace';
import { CloudPane } from './cloud-pane';
import { MapView } from './map-view';

export interface DepthParts<Layer extends string> {
  shown: ReadonlySignal<boolean>;
  jobs: Jobs;
  layer: Signal<Layer | 'cloud'>;
  /** The flat layers. The 3D view is added to them, if there is a cloud. */
  layers: Choice<Layer>[];
  scene: ReadonlySignal<Size | null>;
  picture: ReadonlySignal<ImageData | null>;
  /** Makes the point cloud. It is null until there is a result. */
  cloud?: ReadonlySignal<(() => Promise<PointCloud>) | null>;
  /** What to say of the pixel under the pointer. */
  describe: (pixel: number) => string[];
  hint: () => string;
  legend?: HTMLElement;
  panel: HTMLElement[];
}

/** The frame that the Stereo, Planes and Homographies views share: flat layers to point at, and a point cloud. */
export function depthWorkspace<Layer extends string>(name: string, parts: DepthParts<Layer>): HTMLElement {
  const { layer, jobs, scene } = parts;
  const map = new MapView(scene, parts.picture);
  const pane = new CloudPane();
  const inSpace = computed(() => layer.value === 'cloud');
  bind(map.element, () => ({ hidden: inSpace.value }));
  bind(pane.element, () => ({ hidden: !inSpace.value }));
  effect(() => {
    const make = inSpace.value ? parts.cloud?.value : null;
    untracked(() => void pane.show(make?.() ?? null));
  });

  function reading(): string {
    const pixel = map.pixel.value;
    if (pixel === null || !scene.value) return '';
    const { width } = scene.value;
    const place = `x ${String(pixel % width)}, y ${String(Math.floor(pixel / width))}`;
    return [place, ...parts.describe(pixel)].join(' · ');
  }

  map.element.append(
    bind(h('output', { className: 'caption' }, reading), () => ({ hidden: map.pixel.value === null })),
  );

  const lens = (): Pick<MapView['viewport'], 'zoom' | 'fit'> | undefined =>
    inSpace.value ? pane.view : map.viewport;
  const zoomIn = (): void => lens()?.zoom(1.5);
  const zoomOut = (): void => lens()?.zoom(1 / 1.5);
  const fit = (): void => lens()?.fit();
  const zoom = h(
    'div',
    { className: 'zoom', role: 'group', ariaLabel: 'Zoom' },
    iconButton('Zoom out', ZoomOut, zoomOut, '−'),
    iconButton('Zoom in', ZoomIn, zoomIn, '+'),
    iconButton('Reset the view', Maximize, fit, '0'),
  );
  const layers = [...parts.layers, ...(parts.cloud ? [{ value: 'cloud' as const, label: '3D' }] : [])].map(
    (choice, index) => ({
      ...choice,
      key: String(index + 1),
    }),
  );
  listenForShortcuts(parts.shown, {
    ...Object.fromEntries(layers.map(({ key, value }) => [key, () => (layer.value = value)])),
    '+': zoomIn,
    '=': zoomIn,
    '-': zoomOut,
    '0': fit,
    escape: () => jobs.cancel(),
  });

  return workspace(`depth ${name}`, {
    toolbar: h(
      'div',
      { className: 'toolbar' },
      choices('Show', layer, layers),
      ...(parts.legend ? [parts.legend] : []),
    ),
    content: [map.element, pane.element],
    status: statusBar(signal(jobs), () => (inSpace.value ? pane.summary.value : parts.hint()), zoom),
    panel: parts.panel,
  });
}
