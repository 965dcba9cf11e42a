import { bind, h } from '@element/dom';
import { Download } from 'lucide';

import { icon, section } from '../ui/controls';
import { dismissNotice, showError } from '../ui/notice';

export interface Format<Subject> {
  label: string;
  title: string;
  suffix: string;
  write: (subject: Subject) => BlobPart | Promise<BlobPart>;
}

/** Offers a download, named after the photo: `cat.jpg` and `mask.png` give `cat-mask.png`. */
function download(contents: BlobPart, photoName: string, suffix: string): void {
  const href = URL.createObjectURL(new Blob([contents], { type: 'application/octet-stream' }));
  h('a', { href, download: `${photoName.replace(/\.[^.]*$/, '')}-${suffix}` }).click();
  // The browser may read the address only after it has asked where to save.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Buttons that save what `subject` gives at the click, and are off while that is null. The first is the main one. */
export function exportSection<Subject extends { name: string }>(
  formats: Format<Subject>[],
  subject: () => Subject | null,
): HTMLElement {
  async function save({ label, suffix, write }: Format<Subject>): Promise<void> {
    const asked = subject();
    if (!asked) return;
    dismissNotice();
    try {
      download(await write(asked), asked.name, suffix);
    } catch (error) {
      showError(`The ${label} file was not written.`, error);
    }
  }
  const buttons = formats.map((format, index) => {
    const onclick = ({ detail: clicks }: MouseEvent): void => {
      if (clicks < 2) void save(format);
    };
    const element = h('button', { type: 'button', title: format.title, onclick }, format.label);
    if (index === 0) element.prepend(icon(Download));
    element.classList.toggle('primary', index === 0);
    return bind(element, () => ({ disabled: !subject() }));
  });
  return section('Export at full size', h('div', { className: 'exports' }, ...buttons));
}
