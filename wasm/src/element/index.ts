// `histocut/element`. Importing it defines <histocut-editor>, and on a server does nothing.
import { HistocutEditorElement } from './element.js';

export { HistocutEditorElement };
export type { BlobOptions } from './files.js';
export type { View } from './preview.js';
export type { Tool } from './tools.js';
export type { Change, OpenOptions } from './work.js';

declare global {
  interface HTMLElementTagNameMap {
    'histocut-editor': HistocutEditorElement;
  }
}

if (globalThis.customElements && !customElements.get('histocut-editor'))
  customElements.define('histocut-editor', HistocutEditorElement);
