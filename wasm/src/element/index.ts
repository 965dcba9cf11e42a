// `histocut/element`. Importing it defines <histocut-editor>, and on a server does nothing.
import { HistocutEditorElement } from './element.js';

export { HistocutEditorElement };
export type { BlobOptions, Change, OpenOptions, Tool, View } from './types.js';

declare global {
  interface HTMLElementTagNameMap {
    'histocut-editor': HistocutEditorElement;
  }
}

if (globalThis.customElements && !customElements.get('histocut-editor'))
  customElements.define('histocut-editor', HistocutEditorElement);
