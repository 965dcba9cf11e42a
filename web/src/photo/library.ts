import { pictureOf, release } from '@element/picture';
import { batch, signal } from '@preact/signals-core';
import type { SavedWork } from 'histocut/worker';

import { dismissNotice, showError } from '../ui/notice';
import { decodePhoto, type Photo, type PhotoEntry, reduced } from './photo';
import { samples } from './samples';
import * as storage from './storage';

/** The samples, then every photo that the user has opened. */
export const entries = signal<readonly PhotoEntry[]>(samples());
export const currentPhoto = signal<Photo | null>(null);
/** The photo that is being decoded. */
export const opening = signal<{ name: string } | null>({ name: 'your photos' });
/** The names of the labels that the user last worked with, which the next photo starts from. */
export const lastNames = signal<Record<number, string> | undefined>(undefined);

const thumbnailPixels = 12_000;

/** A photo that cannot be read changes nothing. Of two that are opened at once, the later is shown. */
async function open(name: string, load: () => Promise<Omit<Photo, 'works'>>): Promise<void> {
  const request = { name };
  opening.value = request;
  try {
    const { entry, image } = await load();
    const works = await (entry.works ??= storage.storedWorks(entry));
    if (opening.value !== request) return;
    currentPhoto.value = { entry, image, works };
    storage.storeSetting('current', entry.id);
  } catch (error) {
    const advice = error instanceof RangeError ? '' : ' Try a JPEG, PNG or WebP photo.';
    showError(`“${name}” could not be opened.${advice}`, error);
  }
  if (opening.value === request) opening.value = null;
}

export function openEntry(entry: PhotoEntry): Promise<void> {
  return open(entry.name, async () => ({ entry, image: await decodePhoto(await entry.read()) }));
}

/** The bytes are copied, since the file on the disk may move or change. */
async function add(file: File): Promise<Omit<Photo, 'works'>> {
  const bytes = await file.arrayBuffer();
  const copy = new File([bytes], file.name);
  const image = await decodePhoto(copy);
  const picture = await pictureOf(image);
  const id = crypto.getRandomValues(new Uint32Array(3)).join('-');
  const thumbnail = reduced(picture, thumbnailPixels);
  release(picture);
  const entry = { id, name: file.name, thumbnail, read: () => Promise.resolve(copy) };
  await storage.storePhoto(entry, bytes);
  entries.value = [...entries.value, entry];
  return { entry, image };
}

/** Adds the files to the library one by one, which leaves the last readable one open. */
export function openFiles(files: File[]): void {
  void (async () => {
    dismissNotice();
    await restored;
    for (const file of files) await open(file.name, () => add(file));
  })();
}

/** Stores a photo's work, unless the photo is removed first. */
export function keepWork(entry: PhotoEntry, saving: Promise<SavedWork>): void {
  const before = entry.works;
  entry.works = saving.then(
    async (work) => {
      if (entries.value.includes(entry)) storage.storeWork(entry, work);
      return { ...(await before), [work.kind]: work };
    },
    async () => (await before) ?? {},
  );
}

export function keepNames(names: Record<number, string>): void {
  lastNames.value = names;
  storage.storeSetting('names', names);
}

/** A sample stays, without its work. */
export async function removeEntry(entry: PhotoEntry): Promise<void> {
  const place = entries.value.indexOf(entry);
  entries.value = entries.value.toSpliced(place, 1, ...samples().filter(({ id }) => id === entry.id));
  await storage.forget(entry);
  await openEntry(entries.value[place] ?? entries.value[place - 1] ?? entry);
}

export async function removeEverything(): Promise<void> {
  const fresh = samples();
  batch(() => {
    entries.value = fresh;
    lastNames.value = undefined;
  });
  await storage.forgetEverything();
  await openEntry(fresh[0]);
}

async function restore(): Promise<void> {
  const fresh = samples();
  const [stored, current, names] = await Promise.all([
    storage.storedEntries(),
    storage.setting('current'),
    storage.setting('names'),
  ]);
  entries.value = [...fresh, ...stored];
  lastNames.value = names;
  await openEntry(entries.value.find(({ id }) => id === current) ?? fresh[0]);
}

const restored = restore();
