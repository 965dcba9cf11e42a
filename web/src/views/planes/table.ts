import { computed, type ReadonlySignal, type Signal } from '@preact/signals-core';
import type { PlanesResult } from 'histocut/worker';

import { planeTable } from '../../depth/plane-table';
import { formatDecimal } from '../../ui/format';

const columns = {
  Normal: 'x right, y down, z forward',
  m: 'Distance from the camera, in metres',
  '%': 'Share of the picture',
  '± mm': 'Root mean square distance of its points',
};

export function fitTable(result: ReadonlySignal<PlanesResult | null>, chosen: Signal<number>): HTMLElement {
  const rows = computed(() => {
    const { planes = [], width = 0, height = 0 } = result.value ?? {};
    return planes.map(({ normal, offset, pixels, rms }) => [
      normal.map((part) => formatDecimal(part, 2)).join(', '),
      formatDecimal(offset, 2),
      formatDecimal((100 * pixels) / (width * height), 1),
      formatDecimal(1000 * rms, 1),
    ]);
  });
  return planeTable(columns, rows, chosen);
}
