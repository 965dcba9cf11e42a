import { limits } from '#limits';
import * as check from '../check.js';
import { type LabelledBox, type SegmentOptions, segmentRequest } from '../segment.js';
import type { Bytes, Controls, Image } from '../types.js';
import type { EditResult, Editing, EditingOptions } from './editing.js';
import { type Listening, QueuedEditor, editingChecks, openEditor } from './queued-editor.js';
import type { Session } from './session.js';

/** The first state, which cannot be undone, is `segment` of any boxes, marks and strokes. */
export interface LabelEditorOptions extends SegmentOptions, EditingOptions {
  /** Or else, labels to start from: a result of `segment`, another editor, or just a byte a pixel. */
  labels?: { readonly labels: Bytes; readonly width: number; readonly height: number } | Bytes | undefined;
  /** By label. */
  names?: Readonly<Record<number, string>> | undefined;
}

/** A labelling that is built and corrected step by step. A stroke of label 0 is one of the background. */
export interface LabelEditor extends Editing {
  /** A byte a pixel. Always the same array, which each operation sets in full. */
  readonly labels: Uint8Array<ArrayBuffer>;
  /** The label of the pixels that belong to no object. */
  readonly background: number;
  readonly boxes: LabelledBox[];
  readonly names: Record<number, string>;
  /** Adds the object in the box to its label. It takes no pixel from a label that is smaller than the box. */
  addBox(box: LabelledBox, controls?: Controls): Promise<EditResult>;
  /** Gives a label's pixels to the background, and forgets its marks, boxes and name. */
  removeLabel(label: number, controls?: Controls): Promise<EditResult>;
  /** The same for all labels, but their names stay. */
  clear(controls?: Controls): Promise<EditResult>;
  /** Refuses a name that is blank, or is another label's. */
  setName(label: number, name: string, controls?: Controls): Promise<EditResult>;
}

class ManyLabelEditor extends QueuedEditor implements LabelEditor {
  readonly labels: Uint8Array<ArrayBuffer>;

  constructor(session: Session, listening: Listening) {
    super(session, listening);
    this.labels = session.shown;
  }

  get background() {
    return this.state.background;
  }

  get boxes() {
    return this.state.boxes.map((box) => ({ ...box }));
  }

  get names() {
    return Object.fromEntries(this.state.names);
  }

  async addBox(box: LabelledBox, controls?: Controls) {
    return this.edit({ box: check.labelledBox(box, 'box') }, controls);
  }

  async removeLabel(label: number, controls?: Controls) {
    return this.edit({ remove: check.integer(label, 'label') }, controls);
  }

  async clear(controls?: Controls) {
    return this.edit({ clear: true }, controls);
  }

  async setName(label: number, name: string, controls?: Controls) {
    return this.edit(named(check.integer(label, 'label'), name, 'name'), controls);
  }
}

/** Names that look the same are spelled the same, so that the core can tell that they are equal. */
const named = (label: number, name: unknown, argument: string) => ({
  label,
  name: check.string(name, argument).trim().normalize(),
});

function names(value: unknown, argument: string) {
  return Object.entries(check.object(value, argument, 'an object of names by label')).map(([label, name]) =>
    named(check.integer(Number(label), `the key '${label}' of ${argument}`), name, `${argument}[${label}]`),
  );
}

/** Opens an image for labelling several objects. Call `dispose` when done. */
export async function createLabelEditor(image: Image, options?: LabelEditorOptions): Promise<LabelEditor> {
  check.nothingAfter(arguments, 2);
  const labels = check.orBytes(check.bytePlane(limits.segment.pixels, 'labels'), image);
  const request = segmentRequest(image, options, { labels, names, ...editingChecks() });
  return openEditor(ManyLabelEditor, { ...request, kind: 'labels' });
}
