import { computed, signal } from '@preact/signals-core';
import type { CutoutMethod } from 'histocut/worker';

import type { Mark } from '../../canvas/marks';
import type { Photo } from '../../photo/photo';
import type { Control, Jobs } from '../../ui/jobs';
import { createSolver, type Cut, type Solver } from './solvers';

/** The cut of one photo by one method, which follows the photo's marks. */
export class Session {
  readonly cut = signal<Cut | null>(null);
  readonly #solved = signal<readonly Mark[] | null>(null);
  readonly upToDate = computed(() => this.#solved.value === this.photo.entry.drawing.marks.value);
  readonly #solver: Solver;
  readonly #closed = new AbortController();

  constructor(
    readonly photo: Photo,
    readonly method: CutoutMethod,
  ) {
    this.#solver = createSolver(photo.image, method);
  }

  /** Queues a job that brings `cut` up to date with the marks as they are when it starts. */
  update(jobs: Jobs): void {
    jobs.start('Cutting', (control) => this.catchUp(control), this.#closed.signal);
  }

  async catchUp(control: Control): Promise<void> {
    if (this.upToDate.value) return;
    const marks = this.photo.entry.drawing.marks.value;
    // An interruption may leave the cut between two lists of marks.
    this.#solved.value = null;
    await this.#solver.follow(marks, control, (cut) => (this.cut.value = cut));
    this.#solved.value = marks;
  }

  close(): void {
    this.#closed.abort();
    this.#solver.dispose();
  }
}
