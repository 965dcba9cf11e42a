import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, extname, join, resolve } from 'node:path';

export const formatOf = (path: string) => extname(path).slice(1).toLowerCase();

/** Undefined for a path that leads nowhere. Reading or writing it will say why. */
export function statOf(path: string) {
  try {
    return statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

/** The same for all paths to one file, through links or in another case. */
function identity(path: string): string {
  const stats = statOf(path);
  return stats ? `${stats.dev}:${stats.ino}` : resolve(path);
}

/** Gives a function that claims a path to write, and answers why not if it is an input or already claimed. */
export function guardOutputs(inputs: string[]): (output: string) => string | undefined {
  const taken = new Map(inputs.map((path) => [identity(path), 'is an input, and is never overwritten']));
  return (output) => {
    const file = identity(output);
    const reason = taken.get(file);
    if (reason) return `${output} ${reason}`;
    taken.set(file, 'would be written twice');
    return undefined;
  };
}

/** A reader of `path` sees the old file or the whole new one. */
export async function writeAtomically(path: string, contents: Uint8Array | string): Promise<void> {
  const draft = join(dirname(path), `.histocut-${randomUUID()}`);
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(draft, contents, { flush: true });
    await rename(draft, path);
  } catch (cause) {
    if (statOf(draft)) await rm(draft);
    throw new Error(`${path} could not be written: ${(cause as Error).message.split(',')[0]}`, { cause });
  }
}
