import { signal } from '@preact/signals-core';

import { Drawing } from '../canvas/marks';
import { h } from '../ui/dom';
import { dismissNotice, showError } from '../ui/notice';
import { decodePhoto, drawScaled, type Photo, type PhotoEntry } from './photo';
import { samples } from './samples';

/** The samples, then every photo that the user has opened. */
export const entries = signal<readonly PhotoEntry[]>(samples);
export const currentPhoto = signal<Photo | null>(null);
/** The photo that is being decoded. */
export const opening = signal<PhotoEntry | null>(null);

const thumbnailSize = 128;

/** A photo that cannot be read changes nothing. Of two that are opened at once, the later is shown. */
export async function openEntry(entry: PhotoEntry): Promise<void> {
  opening.value = entry;
  try {
    const photo = await decodePhoto(entry);
    if (!entries.value.includes(entry) && entry.thumbnail instanceof HTMLCanvasElement) {
      drawScaled(photo, thumbnailSize / Math.max(photo.image.width, photo.image.height), entry.thumbnail);
      entries.value = [...entries.value, entry];
    }
    const retired = opening.value === entry ? currentPhoto.value : photo;
    if (retired !== photo) currentPhoto.value = photo;
    for (const level of retired?.levels ?? []) level.close();
  } catch (error) {
    showError(`“${entry.name}” could not be opened. Try a JPEG, PNG or WebP photo.`, error);
  }
  if (opening.value === entry) opening.value = null;
}

/** Adds the files to the library one by one, which leaves the last readable one open. */
export function openFiles(files: File[]): void {
  void (async () => {
    dismissNotice();
    for (const file of files) {
      const read = (): Promise<Blob> => Promise.resolve(file);
      await openEntry({ name: file.name, thumbnail: h('canvas'), read, drawing: new Drawing() });
    }
  })();
}

void openEntry(samples[0]);
