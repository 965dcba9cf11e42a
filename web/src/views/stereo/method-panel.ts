import { computed, type Signal } from '@preact/signals-core';
import type { StereoMethod } from 'histocut/worker';

import { swatch } from '../../depth/colour-map';
import { numberFields } from '../../depth/fields';
import { choices, figures, note, section, toggle } from '../../ui/controls';
import { bind, h } from '@element/dom';
import { formatNumber, formatTime } from '../../ui/format';
import { resultFigures } from '../../ui/result-figures';
import type { Matcher } from './matcher';
import { boundaryColours } from './pictures';

const methods: Record<StereoMethod, { label: string; summary: string }> = {
  auto: { label: 'Auto', summary: 'Graph-cut moves over slanted planes. The most accurate.' },
  sgm: { label: 'SGM', summary: 'Semi-global matching. The fastest, and the preview of the others.' },
  expansion: { label: 'Expansion', summary: 'α-expansion over whole disparities. The slowest.' },
  slanted: { label: 'Slanted', summary: 'A plane for each superpixel, and a label for each boundary.' },
};

export function methodPanel(matcher: Matcher, boundaries: Signal<boolean>): HTMLElement {
  const { method, finished, latest } = matcher;
  const only = (wanted: StereoMethod, element: HTMLElement): HTMLElement =>
    bind(element, () => ({ hidden: method.value !== wanted }));
  const key = Object.entries(boundaryColours).flatMap(([type, colour]) => [swatch(colour), type]);
  const report = computed(() => {
    const { energy, iterations = 0, stop = 'converged', trace = [], milliseconds = 0 } = finished.value ?? {};
    return energy ? { energy, iterations, stop, trace, milliseconds } : null;
  });
  const searched = (): string =>
    latest.value
      ? [latest.value.minDisparity, latest.value.maxDisparity].map(formatNumber).join(' to ')
      : '–';

  return section(
    'Method',
    choices(
      'Method',
      method,
      Object.entries(methods).map(([value, { label }]) => ({ value: value as StereoMethod, label })),
    ),
    note(() => methods[method.value].summary),
    only('expansion', toggle('Colour histogram term', matcher.histogram)),
    only('slanted', toggle('Planes face the camera', matcher.frontoParallel)),
    only('slanted', toggle('Boundary labels', boundaries)),
    only('slanted', h('div', { className: 'legend key' }, ...key)),
    numberFields(matcher.range, [
      { name: 'minDisparity', label: 'Least disparity', rule: 'whole', blank: 'estimated' },
      { name: 'maxDisparity', label: 'Greatest disparity', rule: 'whole', blank: 'estimated' },
    ]),
    h(
      'div',
      {},
      figures({
        Searched: searched,
        'SGM time': () => (matcher.preview.value ? formatTime(matcher.preview.value.milliseconds) : '–'),
      }),
      bind(resultFigures(report), () => ({ hidden: method.value === 'sgm' })),
    ),
  );
}
