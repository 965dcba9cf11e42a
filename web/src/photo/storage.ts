// What the page keeps in the browser, as docs/demo.md specifies it. Every later release must read it.
import { clear, createStore, delMany, get, getMany, keys, promisifyRequest, set, setMany } from 'idb-keyval';

import { showError } from '../ui/notice';
import type { PhotoEntry, Works } from './photo';

interface Settings {
  current: string;
  names: Record<number, string>;
}

interface Listing {
  id: string;
  name: string;
  added: number;
  thumbnail: ImageData;
}

const store = createStore('histocut', 'version-1');
const kinds = ['cutout', 'labels'] as const;
/** The checksum of each work as this tab last read or wrote it. */
const known = new Map<string, number | undefined>();
let hasComplained = false;

/** Without storage the page still works, and says once that it will forget. */
async function attempt<T>(access: () => Promise<T>): Promise<T | undefined> {
  try {
    return await access();
  } catch (error) {
    if (!hasComplained) showError('This browser cannot store your work. Export it before you leave.', error);
    hasComplained = true;
    return undefined;
  }
}

export async function storedEntries(): Promise<PhotoEntry[]> {
  const listings = await attempt(async () => {
    const listed = (await keys<string>(store)).filter((key) => key.startsWith('photo/'));
    return getMany<Listing>(listed, store);
  });
  return (listings ?? [])
    .filter((listing) => !!listing)
    .sort((a, b) => a.added - b.added)
    .map(({ id, name, thumbnail }) => {
      async function read(): Promise<Blob> {
        const bytes = await get<ArrayBuffer>(`file/${id}`, store);
        if (!bytes) throw new RangeError('It has been removed in another tab.');
        return new Blob([bytes]);
      }
      return { id, name, thumbnail, read };
    });
}

export async function storePhoto({ id, name, thumbnail }: PhotoEntry, bytes: ArrayBuffer): Promise<void> {
  const listing = { id, name, thumbnail, added: Date.now() };
  await attempt(() =>
    setMany(
      [
        [`photo/${id}`, listing],
        [`file/${id}`, bytes],
      ],
      store,
    ),
  );
}

export async function storedWorks({ id }: PhotoEntry): Promise<Works> {
  const found = await attempt(() =>
    getMany<Works['cutout']>(
      kinds.map((kind) => `${kind}/${id}`),
      store,
    ),
  );
  kinds.forEach((kind, i) => known.set(`${kind}/${id}`, found?.[i]?.checksum));
  return { cutout: found?.[0], labels: found?.[1] };
}

/** It never writes over what another tab has stored or removed meanwhile. */
export function storeWork({ id, name, credit }: PhotoEntry, work: Required<Works>['cutout']): void {
  const key = `${work.kind}/${id}`;
  void attempt(() =>
    store('readwrite', (table) => {
      const [listed, stored] = [table.count(`photo/${id}`), table.get(key) as IDBRequest<Works['cutout']>];
      stored.onsuccess = () => {
        if (stored.result?.checksum === known.get(key) && (credit ?? listed.result > 0)) {
          table.put(work, key);
          known.set(key, work.checksum);
        } else {
          const advice = 'Your marks here are not stored. Export them, or reload to see what is stored.';
          showError(`“${name}” has been changed or removed in another tab.`, advice);
        }
      };
      return promisifyRequest(table.transaction);
    }),
  );
}

export function setting<Key extends keyof Settings>(key: Key): Promise<Settings[Key] | undefined> {
  return attempt(() => get<Settings[Key]>(key, store));
}

export function storeSetting<Key extends keyof Settings>(key: Key, value: Settings[Key]): void {
  void attempt(() => set(key, value, store));
}

export async function forget({ id }: PhotoEntry): Promise<void> {
  await attempt(() =>
    delMany(
      ['photo', 'file', ...kinds].map((part) => `${part}/${id}`),
      store,
    ),
  );
}

export async function forgetEverything(): Promise<void> {
  await attempt(() => clear(store));
}
