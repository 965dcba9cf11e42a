// Turns the paths on a command line into jobs.
import { readdirSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import type { Invocation } from './arguments.js';
import { type Command, type Job, UsageError, invalid } from './command.js';
import { formatOf, statOf } from './outputs.js';

const imageFile = /^[^.].*\.(jpe?g|jfif|png|webp|avif|heic|tiff?|gif|bmp)$/i;
/** Companions, and the outputs of an earlier run. */
const notAnInput = /\.(marks|prior|color|cutout|labels|disparity|planes)\.\w+$/i;

const isFolder = (path: string) => !!statOf(path)?.isDirectory();
/** macOS and Linux spell accents in names differently. */
const keyOf = (stem: string) => stem.normalize();

/** Finds a file by its name without the extension, reading each folder once. */
function fileFinder(): (folder: string, stem: string) => string | undefined {
  const folders = new Map<string, Map<string, string>>();
  return (folder, stem) => {
    if (!folders.has(folder)) {
      const names = isFolder(folder) ? readdirSync(folder).sort() : [];
      const wanted = names.filter((name) => imageFile.test(name) || /\.box\.txt$/i.test(name));
      folders.set(folder, new Map(wanted.map((name) => [keyOf(parse(name).name), join(folder, name)])));
    }
    return folders.get(folder)?.get(keyOf(stem));
  };
}

function imagesIn(folder: string): string[] {
  const names = readdirSync(folder).filter((name) => imageFile.test(name) && !notAnInput.test(name));
  if (names.length === 0) throw invalid(`${folder} has no images`);
  return names.sort().map((name) => join(folder, name));
}

export function planJobs(name: string, command: Command, invocation: Invocation): Job[] {
  const { operands, outputs } = invocation;
  const isPair = command.operands.length === 2;
  if (isPair ? operands.length !== 2 : operands.length === 0) {
    throw new UsageError(`${name} needs ${command.operands.map((role) => `<${role}>`).join(' and ')}`);
  }
  const sources = isPair ? operands.slice(0, 1) : operands;
  const isBatch = sources.length > 1 || isFolder(sources[0]);
  if (isPair && isBatch && !isFolder(operands[1]))
    throw new UsageError(`${name} needs two files or two folders`);

  const known = Object.keys(command.formats);
  const namesFolder = (path: string) =>
    isFolder(path) || /[/\\]$/.test(path) || (isBatch && !known.includes(formatOf(path)));
  const toFolder = outputs.length <= 1 && outputs.every(namesFolder);
  if (isBatch && !toFolder) throw new UsageError('for a batch, -o must be one folder');
  const formats = toFolder
    ? [invocation.format?.replace(/^\./, '').toLowerCase() ?? known[0]]
    : outputs.map(formatOf);
  const unknown = formats.find((format) => !known.includes(format));
  if (unknown !== undefined)
    throw new UsageError(`${name} cannot write '.${unknown}'; it writes .${known.join(', .')}`);
  command.check?.(invocation.settings, formats);

  // `--box` gives numbers, where the other companions' options give paths.
  const settings = { ...invocation.settings };
  const given: Record<string, string | undefined> = isPair ? { right: operands[1] } : {};
  for (const role of command.companions) {
    if (role === 'box' && settings.box !== undefined) continue;
    given[role] = settings[role] as string | undefined;
    delete settings[role];
  }

  const find = fileFinder();
  return sources
    .flatMap((source) => (isFolder(source) ? imagesIn(source) : source))
    .map((input): Job => {
      const stem = parse(input).name;
      const files: Job['files'] = { input };
      for (const [role, path] of Object.entries(given)) {
        if (path === undefined) files[role] = find(dirname(input), `${stem}.${role}`);
        else if (isFolder(path)) files[role] = find(path, `${stem}.${role}`) ?? find(path, stem);
        else files[role] = path;
      }
      const missing = Object.keys(given).filter((role) => given[role] !== undefined && !files[role]);
      const named = join(outputs[0] ?? dirname(input), `${stem}.${command.suffix}.${formats[0]}`);
      return { command: name, files, missing, settings, outputs: toFolder ? [named] : outputs };
    });
}
