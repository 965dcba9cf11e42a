import { effect } from '@preact/signals-core';
import { ImagePlus } from 'lucide';

import { button, note, section } from '../ui/controls';
import { bind, context2d, h } from '../ui/dom';
import { formatSize } from '../ui/format';
import { dismissNotice } from '../ui/notice';
import { currentPhoto, entries, openEntry, openFiles, opening } from './library';
import type { PhotoEntry } from './photo';

/** Each view has a picker, and a canvas can only be in one place. */
function copyOf(original: HTMLCanvasElement): HTMLCanvasElement {
  const copy = h('canvas', { width: original.width, height: original.height });
  context2d(copy).drawImage(original, 0, 0);
  return copy;
}

function thumbnail(entry: PhotoEntry): HTMLElement {
  const onclick = (): void => {
    dismissNotice();
    if (opening.value ?? currentPhoto.value?.entry !== entry) void openEntry(entry);
  };
  const source = entry.thumbnail;
  const picture = typeof source === 'string' ? h('img', { src: source, alt: '' }) : copyOf(source);
  const element = h('button', { type: 'button', ariaLabel: entry.name, title: entry.name, onclick }, picture);
  return bind(element, () => ({ ariaPressed: String(currentPhoto.value?.entry === entry) }));
}

function caption(): string {
  if (opening.value) return `Opening ${opening.value.name}…`;
  if (!currentPhoto.value) return '';
  const { entry, image } = currentPhoto.value;
  return [entry.name, formatSize(image), ...(entry.credit ? [entry.credit] : [])].join(' · ');
}

/** The side panel's part for choosing a sample or opening a file. */
export function photoPicker(): HTMLElement {
  const input = h('input', { type: 'file', accept: 'image/*', multiple: true, hidden: true });
  input.onchange = () => {
    openFiles([...(input.files ?? [])]);
    // Otherwise choosing the same file again would go unnoticed.
    input.value = '';
  };
  const strip = h('div', { className: 'thumbnails' });
  effect(() => {
    strip.append(...entries.value.slice(strip.childElementCount).map(thumbnail));
  });
  const open = button('Open a photo', ImagePlus, () => input.click());
  open.append(h('small', { ariaHidden: 'true' }, 'or drop, or paste'));
  return section('Photo', open, input, strip, note(caption));
}
