import { bind, context2d, h } from '@element/dom';
import { effect, untracked } from '@preact/signals-core';
import { ImagePlus } from 'lucide';

import { button, note, section } from '../ui/controls';
import { formatSize } from '../ui/format';
import { dismissNotice } from '../ui/notice';
import {
  currentPhoto,
  entries,
  openEntry,
  openFiles,
  opening,
  removeEntry,
  removeEverything,
} from './library';
import type { PhotoEntry } from './photo';

function canvasOf(image: ImageData): HTMLCanvasElement {
  const canvas = h('canvas', { width: image.width, height: image.height });
  context2d(canvas).putImageData(image, 0, 0);
  return canvas;
}

function thumbnail(entry: PhotoEntry): HTMLElement {
  const onclick = (): void => {
    dismissNotice();
    if (opening.value ?? currentPhoto.value?.entry !== entry) void openEntry(entry);
  };
  const source = entry.thumbnail;
  const picture = typeof source === 'string' ? h('img', { src: source, alt: '' }) : canvasOf(source);
  return h('button', { type: 'button', ariaLabel: entry.name, title: entry.name, onclick }, picture);
}

function thumbnails(): HTMLElement {
  const strip = h('div', { className: 'thumbnails' });
  effect(() => {
    const listed = entries.value;
    const buttons = untracked(() => listed.map(thumbnail));
    strip.replaceChildren(...buttons);
    return currentPhoto.subscribe((photo) => {
      buttons.forEach((element, i) => (element.ariaPressed = String(photo?.entry === listed[i])));
    });
  });
  return strip;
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
  const open = button('Open a photo', ImagePlus, () => input.click());
  open.append(h('small', { ariaHidden: 'true' }, 'or drop, or paste'));
  return section('Photo', open, input, thumbnails(), note(caption));
}

/** The side panel's part for removing what the browser keeps. */
export function storagePanel(): HTMLElement {
  const removeOne = button('', null, () => {
    const entry = currentPhoto.value?.entry;
    const what = entry?.credit ? 'all work on' : 'the photo, and all work on it:';
    if (entry && confirm(`Remove ${what} “${entry.name}”?`)) void removeEntry(entry);
  });
  bind(removeOne, () => ({
    textContent: currentPhoto.value?.entry.credit ? 'Reset this sample' : 'Remove this photo',
    disabled: !currentPhoto.value || !!opening.value,
  }));
  const removeAll = button('Remove all', null, () => {
    if (confirm('Remove all your photos and work from this browser?')) void removeEverything();
  });
  return section(
    'Storage',
    note('Your photos and work are kept in this browser, and never leave it.'),
    h('div', { className: 'exports' }, removeOne, removeAll),
  );
}
