import { batch, effect, signal, untracked } from '@preact/signals-core';
import { type FinishOptions, HistocutError, type ImageSource, readImage } from 'histocut/worker';

import { h } from './dom.js';
import { fileOf } from './files.js';
import { buildFrame, type Frame } from './frame.js';
import type { Activity } from './status-bar.js';
import type { AnyEditor, BlobOptions, OpenOptions, Tool, View } from './types.js';
import { isCutout, Work } from './work.js';

const Base =
  (globalThis.HTMLElement as typeof HTMLElement | undefined) ?? (Object as unknown as typeof HTMLElement);

const settable = ['src', 'labels', 'view', 'tool', 'label', 'soft', 'finish'];
const startingPoints = ['saved', 'mask', 'box', 'marks', 'strokes', 'prior'] as const;

function namesIn(attribute: string): string[] {
  if (attribute.trim().startsWith('[')) return JSON.parse(attribute) as string[];
  return attribute.split(',').flatMap((name) => name.trim() || []);
}

function pixelsFrom(source: ImageSource | ImageData): ImageData | Promise<ImageData> {
  if (source instanceof ImageData) return source;
  const isAddress = typeof source === 'string' || source instanceof URL;
  return readImage(isAddress ? h('img', { crossOrigin: 'anonymous', src: String(source) }) : source);
}

/** `<histocut-editor>`: a photo to cut out or to label. It fires `load`, `change` and `error`. */
export class HistocutEditorElement extends Base {
  static readonly observedAttributes = ['src', 'labels', 'view', 'tool'];

  /** @internal */
  readonly work = signal<Work | null>(null);
  /** @internal */
  readonly frame: Frame;
  /** @internal */
  readonly opening = signal<Activity | null>(null);
  readonly #failure = signal<Error | null>(null);
  #ready: Promise<unknown> = Promise.resolve();
  #isLoadDue = false;

  constructor() {
    super();
    this.frame = buildFrame(this.attachShadow({ mode: 'open' }), this.work, this.opening, this.#failure);
    effect(() => {
      const error = this.work.value?.failure.value;
      if (error) this.#fire('error', error);
    });
    effect(() => {
      const work = this.work.value;
      const first = work?.change.peek();
      return work?.change.subscribe((change) => change !== first && this.#fire('change', change));
    });
  }

  connectedCallback(): void {
    // A property that was set before the element was defined hides its accessor.
    const own = this as unknown as Record<string, unknown>;
    for (const name of settable.filter((key) => Object.hasOwn(this, key))) {
      const value = own[name];
      delete own[name];
      own[name] = value;
    }
  }

  attributeChangedCallback(name: string, before: string | null, value: string | null): void {
    if (name === 'view') this.view = (value ?? 'overlay') as View;
    else if (name === 'tool') this.tool = (value ?? 'box') as Tool;
    else if (value === before) return;
    else if (name === 'src') this.#loadSoon(null);
    else if (this.opening.peek())
      void this.ready.then(
        () => this.#followLabels(),
        () => undefined,
      );
    else if (!this.#isLoadDue) this.#followLabels();
  }

  /** The address of the photo. One from another origin must allow CORS. */
  get src(): string {
    return this.getAttribute('src') ?? '';
  }

  set src(address: string | null | undefined) {
    this.#reflect('src', address);
  }

  /** The names of labels 1, 2 and so on; or null, to cut out one object. */
  get labels(): string[] | null {
    const attribute = this.getAttribute('labels');
    return attribute === null ? null : namesIn(attribute);
  }

  set labels(names: string | readonly string[] | boolean | null | undefined) {
    const text =
      names === true ? '' : typeof names === 'string' ? names : names ? JSON.stringify(names) : null;
    this.#reflect('labels', text);
  }

  /** Null until a photo has opened. The screen follows whatever you do with it. */
  get editor(): AnyEditor | null {
    return this.work.peek()?.editor ?? null;
  }

  get image(): ImageData | null {
    return this.work.peek()?.image ?? null;
  }

  /** Settles once the photo that was last asked for has opened, or has failed to. */
  get ready(): Promise<void> {
    const awaited = this.#ready;
    const again = () => (awaited === this.#ready ? awaited.then(() => undefined) : this.ready);
    return awaited.then(again, again);
  }

  get view(): View {
    return this.frame.preview.view.value;
  }

  set view(view: View) {
    this.frame.preview.view.value = view;
  }

  get tool(): Tool {
    return this.frame.easel.tool.value;
  }

  set tool(tool: Tool) {
    this.frame.easel.tool.value = tool;
  }

  /** The label in hand. */
  get label(): number {
    return this.frame.easel.label.value;
  }

  set label(label: number) {
    this.frame.easel.chosenLabel.value = Number(label);
  }

  /** Whether the picture has soft edges, on the screen and in `toBlob`. */
  get soft(): boolean {
    return this.frame.preview.soft.value;
  }

  set soft(soft: boolean) {
    this.frame.preview.soft.value = soft;
  }

  /** The picture's crop, padding, background and outline, on the screen and in `toBlob`. */
  get finish(): FinishOptions {
    return this.frame.preview.finish.value;
  }

  set finish(options: FinishOptions | undefined) {
    this.frame.preview.finish.value = { ...options };
  }

  /**
   * Opens a photo, with the options of `createEditor` or `createLabelEditor`. If that fails, or another is opened
   * meanwhile, it rejects and the photo before stays.
   */
  open(source: ImageSource | ImageData, options: OpenOptions = {}): Promise<void> {
    this.#isLoadDue = false;
    const opened = this.#open(source, options);
    this.#ready = opened;
    return opened;
  }

  /** The picture, or the labels as a palette PNG, with every mark that has been drawn so far. */
  async toBlob(options: BlobOptions = {}): Promise<Blob> {
    if (this.#isLoadDue || this.opening.peek()) await this.ready;
    const work = this.work.peek();
    if (!work) throw new HistocutError('invalid-input', 'no photo is open');
    return fileOf(work, options, { ...this.finish, soft: this.soft });
  }

  async #open(source: ImageSource | ImageData, options: OpenOptions): Promise<void> {
    const superseded = new AbortController();
    const opening: Activity = {
      busy: signal(true),
      label: signal('Opening'),
      progress: signal(0),
      canCancel: signal(false),
      interruption: signal(null),
      cancel: () => superseded.abort(),
      resume: () => undefined,
    };
    this.opening.peek()?.cancel();
    this.opening.value = opening;
    try {
      const abort = options.signal ? AbortSignal.any([options.signal, superseded.signal]) : superseded.signal;
      const [hasLabels, defaults] = this.#defaultsFor(options);
      const work = await Work.open(await pixelsFrom(source), hasLabels, {
        ...defaults,
        ...options,
        signal: abort,
      });
      if (abort.aborted) void work.close();
      abort.throwIfAborted();
      this.#replace(work);
    } catch (error) {
      if (!superseded.signal.aborted) {
        this.#failure.value = error as Error;
        this.#fire('error', error);
      }
      throw error;
    } finally {
      if (this.opening.peek() === opening) this.opening.value = null;
    }
    this.#fire('load');
  }

  #defaultsFor(options: OpenOptions): [hasLabels: boolean, defaults: OpenOptions] {
    if (options.saved) return [options.saved.kind === 'labels', {}];
    if (!this.labels) return [false, { subject: startingPoints.every((name) => !options[name]) }];
    const names = this.labels.length > 0 ? this.labels : ['object 1'];
    return [true, { background: 0, names: Object.fromEntries(names.map((name, i) => [i + 1, name])) }];
  }

  #replace(work: Work | null): void {
    const before = this.work.peek();
    batch(() => {
      this.work.value = work;
      this.#failure.value = null;
    });
    void before?.close();
  }

  /** Waits for a moment, since `src` and `labels` are often set together. */
  #loadSoon(image: ImageData | null): void {
    this.#isLoadDue = true;
    const loaded: Promise<unknown> = Promise.resolve().then(() => {
      if (this.#ready !== loaded) return;
      const source = image ?? this.src;
      this.#isLoadDue = false;
      if (source) return this.open(source);
      this.opening.peek()?.cancel();
      this.#replace(null);
    });
    this.#ready = loaded;
    // The `error` event reports it.
    loaded.catch(() => undefined);
  }

  /** Opens the photo in the other kind of editor, or renames its labels. Those that the list no longer has stay. */
  #followLabels(): void {
    const [work, names] = [this.work.peek(), this.labels];
    if (!work) return;
    const { editor } = work;
    if (isCutout(editor) !== !names) return this.#loadSoon(work.image);
    if (isCutout(editor) || !names) return;
    const rename = (label: number, name: string) =>
      work.perform({ run: (controls) => editor.setName(label, name, controls) });
    // A name that moves to another label must first be freed.
    for (const [label, name] of Object.entries(editor.names)) {
      if (names.includes(name) && names[Number(label) - 1] !== name)
        rename(Number(label), `${name} (${label})`);
    }
    names.forEach((name, index) => editor.names[index + 1] === name || rename(index + 1, name));
  }

  #reflect(name: string, value: string | null | undefined): void {
    if (value == null) this.removeAttribute(name);
    else this.setAttribute(name, value);
  }

  #fire(type: string, detail?: unknown): void {
    untracked(() => this.dispatchEvent(new CustomEvent(type, { detail, bubbles: type === 'change' })));
  }
}
