import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { onTestFinished } from 'vitest';
import { root } from './support.js';

/** A sharp pipeline for an image. */
export const picture = ({ data, width, height }) =>
  sharp(data, { raw: { width, height, channels: data.length / width / height } });

/** A folder for one test, holding `files` by their paths, in which `run` calls the command line. */
export async function workspace(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'histocut-cli-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = (name) => join(folder, name);
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), await contents);
  }
  const run = (args) =>
    new Promise((resolve) => {
      const words = [join(root, 'dist/node/cli.js'), ...(Array.isArray(args) ? args : args.split(' '))];
      execFile(process.execPath, words, { cwd: folder }, (error, stdout, stderr) =>
        resolve({ code: error ? error.code : 0, stdout, stderr }),
      );
    });
  const read = (name) => readFileSync(path(name));
  return { path, run, read, alpha: (name) => sharp(read(name)).extractChannel(3).raw().toBuffer() };
}

export const succeeded = { code: 0, stderr: '' };
export const jsonLines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
