import { Download } from 'lucide';

import { button, section } from '../ui/controls';
import { bind, h } from '../ui/dom';

/** The side panel's part for saving. The first format is the main one. */
export function exportButtons<Format extends { label: string; title: string }>(
  formats: Format[],
  available: () => boolean,
  save: (format: Format) => void,
): HTMLElement {
  const buttons = formats.map((format, index) => {
    const element = button(format.label, index === 0 ? Download : null, () => save(format));
    Object.assign(element, { title: format.title, className: index === 0 ? 'primary' : '' });
    return bind(element, () => ({ disabled: !available() }));
  });
  return section('Export at full size', h('div', { className: 'exports' }, ...buttons));
}
