// Finds the photos of a COCO data set, whose file names may be paths on the server that it came from.
import { join, resolve } from 'node:path';
import { unescape } from 'node:querystring';
import { statOf } from '../outputs.js';

/** Label Studio puts eight hexadecimal digits before the name of a photo that it holds. */
const uploadPrefix = /^[\da-f]{8}(-|__)/;

/** Ever shorter endings of the name, within the folder. */
function candidates(folder: string, fileName: string): string[] {
  const endings = [fileName, unescape(fileName)].flatMap((name) => {
    const parts = name
      .replace('?d=', '')
      .split('/')
      .filter((part) => part && part !== '..');
    const all = parts.map((_, first) => parts.slice(first).join('/'));
    return [...all, (parts.at(-1) ?? '').replace(uploadPrefix, '')];
  });
  return endings.flatMap((ending) => ['NFC', 'NFD'].map((form) => join(folder, ending.normalize(form))));
}

/** A name that is not found, or whose ending leads to the photo of another name, stays as it is, and fails later. */
export function findPhotos(folder: string, fileNames: string[]): string[] {
  const isFile = (path: string) => !!statOf(path)?.isFile();
  const names = fileNames.map((name) => name.replaceAll('\\', '/'));
  const exact = names.map((name) => resolve(folder, name));
  const found = exact.map((path, i) =>
    isFile(path) ? path : resolve(candidates(folder, names[i]).find(isFile) ?? path),
  );
  const claims = new Map<string, Set<string>>();
  found.forEach((path, i) => claims.set(path, (claims.get(path) ?? new Set()).add(exact[i])));
  return found.map((path, i) => (claims.get(path)?.size === 1 ? path : exact[i]));
}
