import { randomUUID } from 'node:crypto';
import {
  accessSync,
  chmodSync,
  constants,
  mkdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';

export const formatOf = (path: string) => extname(path).slice(1).toLowerCase();

/** Undefined for a path that leads nowhere. Reading or writing it will say why. */
export function statOf(path: string) {
  try {
    return statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

/** Where a path leads, through links and through folders that do not exist yet. It is both what is checked and what is written. */
function destination(path: string): string {
  if (statOf(path) || dirname(path) === path) return realpathSync.native(path);
  const joined = join(destination(dirname(path)), basename(path));
  return statOf(joined) ? realpathSync.native(joined) : joined;
}

/** The same for all paths to one file, through links or in another case. */
function identity(path: string): string {
  const stats = statOf(destination(path));
  return stats ? `${stats.dev}:${stats.ino}` : destination(path);
}

const draftIn = (folder: string) => join(folder, `.histocut-${randomUUID()}`);
const unwritable = (path: string, cause: unknown) =>
  `${path} cannot be written: ${(cause as Error).message.split(',')[0]}`;

/** Gives a function that claims a path to write, and answers why not if it is an input, is already claimed or cannot be written. */
export function guardOutputs(inputs: string[]): (output: string) => string | undefined {
  const taken = new Map(inputs.map((path) => [identity(path), 'is an input, and is never overwritten']));
  const tried = new Set<string>();
  return (output) => {
    const file = identity(output);
    const reason = taken.get(file);
    if (reason) return `${output} ${reason}`;
    taken.set(file, 'would be written twice');
    const path = destination(output);
    if (statOf(path)?.isFile() === false) return `${output} is there, and is not a file`;
    let folder = dirname(path);
    while (!statOf(folder)) folder = dirname(folder);
    try {
      if (statOf(path)) accessSync(path, constants.W_OK);
      if (tried.has(folder)) return undefined;
      const draft = draftIn(folder);
      writeFileSync(draft, '');
      rmSync(draft);
      tried.add(folder);
      return undefined;
    } catch (error) {
      return unwritable(output, error);
    }
  };
}

/** A reader of `output` sees the old file or the whole new one, which has the old one's permissions. */
export function writeAtomically(output: string, contents: Uint8Array | string): void {
  const path = destination(output);
  const draft = draftIn(dirname(path));
  const old = statOf(path);
  const mode = old && Number(old.mode) & 0o777;
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(draft, contents, { flush: true, mode });
    if (mode !== undefined) chmodSync(draft, mode);
    renameSync(draft, path);
  } catch (cause) {
    if (statOf(draft)) rmSync(draft);
    throw new Error(unwritable(output, cause), { cause });
  }
}
