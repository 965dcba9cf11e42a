import * as check from '../check.js';
import { HistocutError } from '../error.js';
import { snapshot } from '../runtime/copies.js';
import { type Task, supervise } from '../runtime/task.js';
import type { Controls, Stroke } from '../types.js';
import type { Editing, EditingOptions } from './editing.js';
import { savedWork } from './saved.js';
import { Session, type Setup } from './session.js';

export type Listening = Pick<Controls, 'threads'> & Pick<EditingOptions, 'onChange'>;

// Safari has no Symbol.dispose; compilers that lower `using` look for the registered symbol.
const disposeKey: typeof Symbol.dispose = Symbol.dispose ?? Symbol.for('Symbol.dispose');

const abandoned = /* @__PURE__ */ new FinalizationRegistry((close: () => void) => close());

export const editingChecks = () => ({ saved: savedWork, onChange: check.callback });

export function openEditor<Opened>(
  Kind: new (session: Session, listening: Listening) => Opened,
  { signal, onProgress, threads, onChange, ...setup }: Setup & Controls & Listening,
): Promise<Opened> {
  return supervise({ signal, onProgress, threads }, async (task) => {
    return new Kind(await Session.open(setup, task), { threads, onChange });
  });
}

/** Runs an editor's operations one after another. */
export abstract class QueuedEditor implements Editing {
  // Own properties, so that a spread or a structured clone of an editor is a Mask.
  readonly width: number;
  readonly height: number;
  readonly #listening: Listening;
  #session: Session | undefined;
  #state: Session['state'];
  #queue: Promise<unknown> = Promise.resolve();

  constructor(session: Session, listening: Listening) {
    this.width = session.saved.width;
    this.height = session.saved.height;
    this.#listening = listening;
    this.#session = session;
    this.#state = session.state;
    abandoned.register(this, session.closer(), this);
  }

  get canUndo() {
    return (this.#session?.saved.position ?? 0) > 0;
  }

  get canRedo() {
    return !!this.#session && this.#session.saved.position + 1 < this.#session.saved.steps.length;
  }

  get markRuns() {
    return this.#state.markRuns;
  }

  get outcome() {
    return this.#state.outcome;
  }

  protected get state() {
    return this.#state;
  }

  async addStroke(stroke: Stroke, controls?: Controls) {
    return this.edit({ stroke: check.stroke(stroke, 'stroke') }, controls);
  }

  async paint(stroke: Stroke, controls?: Controls) {
    return this.edit({ paint: check.stroke(stroke, 'stroke') }, controls);
  }

  async undo(controls?: Controls) {
    return this.edit({ undo: true }, controls);
  }

  async redo(controls?: Controls) {
    return this.edit({ redo: true }, controls);
  }

  async save(controls?: Controls) {
    return this.enqueue(controls, async (session) => snapshot(session.saved));
  }

  dispose() {
    if (!this.#session) return;
    abandoned.unregister(this);
    void this.#queue.then(this.#session.closer());
    this.#session = undefined;
  }

  [disposeKey]() {
    this.dispose();
  }

  protected edit(operation: object, controls: unknown) {
    return this.enqueue(controls, async (session, task) => {
      const result = await session.edit(operation, task);
      this.#state = session.state;
      // A listener that throws must not fail an operation that has already happened, so it runs on its own.
      const { onChange } = this.#listening;
      if (onChange) queueMicrotask(onChange.bind(undefined, snapshot(result)));
      return result;
    });
  }

  protected enqueue<T>(controls: unknown, operate: (session: Session, task: Task) => Promise<T>) {
    const session = this.#session;
    if (!session) throw new HistocutError('invalid-input', 'the editor has been disposed');
    return supervise(check.options(controls), (task) => {
      task.threads ??= this.#listening.threads;
      const result = this.#queue.then(() => operate(session, task));
      // Naming `this` also keeps the editor from being finalised while it works.
      this.#queue = result.then(
        () => this,
        () => this,
      );
      return result;
    });
  }
}
