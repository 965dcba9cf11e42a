// The core's editor is only a cache. It goes when an abort ends the worker, or when too many are open, and is
// then rebuilt from the image and the edits kept here, which always give the same masks.
import type { EditResult } from './editor.js';
import { HistocutError } from './error.js';
import { run } from './runtime/call.js';
import { snapshot } from './runtime/copies.js';
import { Task } from './runtime/task.js';
import type { Box, Convergence, Image } from './types.js';

export type Edit = { box: Box } | { stroke: object } | { tap: number[] } | { subject: true };
type Command = Edit | { undo: true } | { redo: true };
type EditReply = EditResult & { patch?: Uint8Array };
interface Setup {
  image: Image;
}

// These bound the memory of a program that drops editors faster than the garbage collector reports them.
const maxResidentEditors = 16;
const maxResidentPixels = 64e6;

/** The pixels of each editor that the core may hold, least recently used first. */
const resident = new Map<number, number>();
let nextId = 0;

function close(editor: number): void {
  // A failure means that the instance has gone, and the editor with it.
  if (resident.delete(editor)) run('cutout', 'closeEditor', { editor }, new Task()).catch(() => {});
}

function makeResident(editor: number, { width, height }: Image): void {
  resident.delete(editor);
  let total = width * height;
  for (const pixels of resident.values()) total += pixels;
  for (const [oldest, pixels] of resident) {
    if (resident.size < maxResidentEditors && total <= maxResidentPixels) break;
    close(oldest);
    total -= pixels;
  }
  resident.set(editor, width * height);
}

/** An editor's mask and history. It takes one operation at a time. */
export class EditorSession {
  readonly mask: Uint8Array<ArrayBuffer>;
  readonly #id: number;
  readonly #setup: Setup;
  readonly #done: Edit[] = [];
  readonly #undone: Edit[] = [];
  /** How many of the undone edits the core can redo. The others are solved again. */
  #redoable = 0;
  #latest: Convergence;

  static async open(given: Setup, task: Task): Promise<EditorSession> {
    const setup = snapshot(given);
    const editor = nextId++;
    makeResident(editor, setup.image);
    try {
      const request = { editor, setup, history: [] };
      const { mask, ...first } = await run<Convergence & Pick<EditorSession, 'mask'>>(
        'cutout',
        'openEditor',
        request,
        task,
      );
      task.commit();
      return new EditorSession(editor, setup, mask, first);
    } catch (error) {
      close(editor);
      throw error;
    }
  }

  private constructor(id: number, setup: Setup, mask: Uint8Array<ArrayBuffer>, first: Convergence) {
    this.#id = id;
    this.#setup = setup;
    this.mask = mask;
    this.#latest = first;
  }

  get canUndo(): boolean {
    return this.#done.length > 0;
  }

  get canRedo(): boolean {
    return this.#undone.length > 0;
  }

  /** A function that frees the core's editor, and does not keep this object alive. */
  closer(): () => void {
    return close.bind(undefined, this.#id);
  }

  add(edit: Edit, task: Task): Promise<EditResult> {
    return this.#apply(
      () => edit,
      task,
      () => {
        this.#done.push(edit);
        this.#undone.length = 0;
      },
    );
  }

  async undo(task: Task): Promise<EditResult> {
    if (!this.canUndo) return this.#unchanged();
    return this.#apply(
      () => ({ undo: true }),
      task,
      () => this.#undone.push(...this.#done.splice(-1)),
    );
  }

  async redo(task: Task): Promise<EditResult> {
    const edit = this.#undone.at(-1);
    if (!edit) return this.#unchanged();
    const command = (): Command => (this.#redoable > 0 ? { redo: true } : edit);
    return this.#apply(command, task, () => this.#done.push(...this.#undone.splice(-1)));
  }

  #unchanged(): EditResult {
    return { ...snapshot(this.#latest), changed: null };
  }

  async #apply(command: () => Command, task: Task, record: () => void): Promise<EditResult> {
    let sent = command();
    let reply = await this.#send(sent, task);
    if (!reply) {
      this.#redoable = 0;
      sent = command();
      reply = (await this.#send(sent, task, { setup: this.#setup, history: this.#done })) as EditReply;
    }
    // The abort came too late to stop the core.
    if (task.stopped) await this.#send('undo' in sent ? { redo: true } : { undo: true }, new Task());
    if (!('undo' in sent || 'redo' in sent)) this.#redoable = 0;
    task.commit();

    if ('undo' in sent) this.#redoable++;
    if ('redo' in sent) this.#redoable--;
    record();
    const { patch, changed, ...convergence } = reply;
    if (patch && changed) this.#paste(patch, changed);
    this.#latest = snapshot(convergence);
    return { changed, ...convergence };
  }

  /** Gives null if the core does not hold the editor, unless `rebuild` says how to make it. */
  async #send(command: Command, task: Task, rebuild?: object): Promise<EditReply | null> {
    makeResident(this.#id, this.#setup.image);
    try {
      return await run('cutout', 'edit', { editor: this.#id, ...command, ...rebuild }, task);
    } catch (error) {
      // Memory may have run out between the edit and its reply.
      if (error instanceof HistocutError && error.code === 'too-large') close(this.#id);
      throw error;
    }
  }

  #paste(patch: Uint8Array, { x, y, width, height }: Box): void {
    for (let row = 0; row < height; row++) {
      this.mask.set(patch.subarray(row * width, (row + 1) * width), (y + row) * this.#setup.image.width + x);
    }
  }
}
