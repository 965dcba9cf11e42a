// The element's public types. They must name none of the libraries that are bundled, since users lack those.
import type {
  Editor,
  EditorOptions,
  EditResult,
  FinishOptions,
  LabelEditor,
  LabelEditorOptions,
} from 'histocut/worker';

export type Tool = 'box' | 'object' | 'background' | 'paint' | 'erase' | 'hair' | 'pan';

/** The photo with the outline on it, the picture that `toBlob` gives, or that picture's alpha. */
export type View = 'overlay' | 'cutout' | 'matte';

export type AnyEditor = Editor | LabelEditor;
export type OpenOptions = EditorOptions & LabelEditorOptions;

export interface Change extends EditResult {
  /** The solver's own time, if the user's hand started the operation. */
  milliseconds: number | undefined;
}

export interface BlobOptions extends FinishOptions {
  /** A JPEG has a white background unless you give another. @default 'image/png' */
  type?: 'image/png' | 'image/jpeg' | 'image/webp' | undefined;
  /** From 0 to 1, for JPEG and WebP. */
  quality?: number | undefined;
  /** Soft edges, for hair and fur. By default as on the screen, but off for a mask. */
  soft?: boolean | undefined;
  /** A grey PNG of the mask, in place of the picture. */
  mask?: boolean | undefined;
}
