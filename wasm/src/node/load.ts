import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export async function loadWasm(module: string, location?: string | URL): Promise<WebAssembly.Module> {
  // Not `new URL`, which Next.js rewrites.
  location ??= join(dirname(fileURLToPath(import.meta.url)), '../assets', `${module}.wasm`);
  return WebAssembly.compile(await readFile(location));
}
