import { computed, effect, type ReadonlySignal, signal } from '@preact/signals-core';
import type { Box, Bytes, Mask } from 'histocut/worker';

import { alphaOverlay, type Backdrop, maskOverlay, type Overlay } from '../../canvas/overlays';
import type { Stage } from '../../canvas/stage';
import { currentPhoto } from '../../photo/library';
import { choices, note, section, toggle } from '../../ui/controls';
import { bind } from '../../ui/dom';
import type { Jobs } from '../../ui/jobs';
import type { Session } from './session';
import { isTiled, SoftEdges } from './soft-edges';

const chequers: Backdrop = ['#ffffff', '#dde1e7'];
const white: Backdrop = ['#ffffff', '#ffffff'];
const black: Backdrop = ['#000000', '#000000'];

/** How the cut is shown on the stage. */
export class Preview {
  readonly mode = signal<'overlay' | 'cutout' | 'matte'>('overlay');
  readonly soft = signal(true);
  readonly #backdrop = signal(chequers);
  readonly #softened = computed(() => this.soft.value && this.mode.value !== 'overlay');

  controls(): HTMLElement {
    const backdrops = choices('Backdrop', this.#backdrop, [
      { value: chequers, label: 'Chequers' },
      { value: white, label: 'White' },
      { value: black, label: 'Black' },
    ]);
    return section(
      'Show',
      choices('Show', this.mode, [
        { value: 'overlay', label: 'Overlay', key: '1' },
        { value: 'cutout', label: 'Cut-out', key: '2' },
        { value: 'matte', label: 'Matte', key: '3' },
      ]),
      bind(backdrops, () => ({ hidden: this.mode.value !== 'cutout' })),
      toggle('Soft edges, for hair and fur', this.soft),
      bind(
        note('On a photo this large the soft edges are a quick preview. The export solves them in full.'),
        () => ({
          hidden: !(this.#softened.value && currentPhoto.value && isTiled(currentPhoto.value.image)),
        }),
      ),
    );
  }

  /** Keeps the stage showing the session's cut, until the returned function is called. */
  attach(session: Session, stage: Stage, jobs: Jobs, shown: ReadonlySignal<boolean>): () => void {
    const edges = new SoftEdges(session.photo.image);
    const show = (changed?: Box): void => {
      const mask = session.cut.peek()?.mask;
      stage.show(mask ? this.#overlay(mask, edges.current) : null, changed);
    };
    let blank = true;
    const stops = [
      ...[this.mode, this.soft, this.#backdrop].map((setting) => setting.subscribe(() => show())),
      session.cut.subscribe((cut) => {
        const changed = blank ? undefined : cut?.changed;
        blank = !cut;
        if (changed === null) return;
        edges.invalidate(changed);
        show(changed);
      }),
      // A new mark withdraws this job, so a stroke waits for one tile at most.
      effect(() => {
        const wanted = shown.value && this.#softened.value;
        const mask = wanted && session.upToDate.value && session.cut.value?.mask;
        if (!mask || edges.current) return;
        return jobs.start('Softening the edges', async (control) => {
          await edges.refresh(mask, control);
          show();
        });
      }),
    ];
    return () => stops.forEach((stop) => stop());
  }

  #overlay(mask: Mask, softened: Bytes | undefined): Overlay {
    if (this.mode.value === 'overlay') return maskOverlay(mask);
    const alpha = (this.soft.value && softened) || mask.mask;
    return this.mode.value === 'matte'
      ? alphaOverlay(alpha, mask, black, '#ffffff')
      : alphaOverlay(alpha, mask, this.#backdrop.value);
  }
}
