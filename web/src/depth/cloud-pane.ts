import { signal } from '@preact/signals-core';
import type { PointCloud } from 'histocut/worker';

import { bind, h } from '@element/dom';
import { formatNumber } from '../ui/format';
import type { CloudView } from './cloud-view';

/** The place of the 3D view. It fetches three.js when first used, and says why when there is nothing to see. */
export class CloudPane {
  readonly element: HTMLElement;
  readonly summary = signal('');
  view: CloudView | undefined;
  readonly #message = signal('');
  readonly #canvas = h('canvas', {
    tabIndex: 0,
    role: 'application',
    ariaLabel: 'The point cloud',
    ariaDescription: 'Arrow keys turn it, faster with Shift. Plus and minus zoom, and 0 resets.',
  });
  #wanted: Promise<PointCloud> | null = null;

  constructor() {
    const message = bind(
      h('p', {}, () => this.#message.value),
      () => ({ hidden: !this.#message.value }),
    );
    this.element = h('div', { className: 'cloud' }, this.#canvas, message);
  }

  /** Of two clouds that are asked for at once, the later is shown. */
  async show(wanted: Promise<PointCloud> | null): Promise<void> {
    this.#wanted = wanted;
    this.summary.value = '';
    if (!wanted || !this.view) this.#message.value = 'Waiting for a result…';
    if (!wanted) return;
    try {
      const [cloud, { CloudView }] = await Promise.all([wanted, import('./cloud-view')]);
      if (this.#wanted !== wanted) return;
      const context = this.#canvas.getContext('webgl2', { antialias: false });
      if (!context) throw new Error('this browser has no WebGL 2. The PLY export still works.');
      if (cloud.positions.length === 0) throw new Error('no pixel has a depth in front of the camera.');
      (this.view ??= new CloudView(this.#canvas, context)).show(cloud);
      this.#message.value = '';
      this.summary.value = `${formatNumber(cloud.positions.length / 3)} points. Drag to turn, scroll or pinch to zoom.`;
    } catch (error) {
      const cause = error instanceof Error ? error.message : String(error);
      if (this.#wanted === wanted) this.#message.value = `There is no 3D view: ${cause}`;
    }
  }
}
