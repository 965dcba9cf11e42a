// Turns the paths on a command line into jobs.
import { readdirSync } from 'node:fs';
import { dirname, join, parse, resolve } from 'node:path';
import type { Invocation } from './arguments.js';
import { type Command, type Job, UsageError, invalid } from './command.js';
import { formatOf, statOf } from './outputs.js';

export interface Plan {
  jobs: Job[];
  formats: string[];
  /** Whatever else lies in the folders of inputs, and why it is no input. */
  skipped: [path: string, reason: string][];
}

const picture = /\.(jpe?g|jpe|jfif|jif|pjpe?g|mpo|a?png|webp|avif|hei[cf]|tiff?|gif|bmp)$/i;
/** Beside `photo.jpg`, such a name is a companion's or an earlier output's. */
const derived =
  /\.(marks|prior|color|cutout|labels|disparity|planes|homographies|rectified-left|rectified-right)$/i;

const isFolder = (path: string) => !!statOf(path)?.isDirectory();
/** macOS and Linux spell accents in names differently. */
const stemOf = (path: string) => parse(path).name.normalize();

/** Finds the files that have a name but for their extensions, reading each folder once. */
function fileFinder(): (folder: string, stem: string) => string[] {
  const folders = new Map<string, Map<string, string[]>>();
  return (folder, stem) => {
    if (!folders.has(folder)) {
      const byStem = new Map<string, string[]>();
      for (const name of isFolder(folder) ? readdirSync(folder).sort() : [])
        byStem.set(stemOf(name), [...(byStem.get(stemOf(name)) ?? []), join(folder, name)]);
      folders.set(folder, byStem);
    }
    return folders.get(folder)?.get(stem) ?? [];
  };
}

/** Hidden files, which systems leave everywhere, are passed over in silence. */
function photosIn(folder: string, skipped: Plan['skipped']): string[] {
  const names = readdirSync(folder).filter(
    (name) => !name.startsWith('._') && (!name.startsWith('.') || picture.test(name)),
  );
  const stems = new Set(names.filter((name) => picture.test(name)).map(stemOf));
  function whyNot(name: string): string | undefined {
    if (isFolder(join(folder, name))) return 'subfolders are not searched';
    if (!picture.test(name)) return 'its extension is not that of a picture that can be read';
    if (name.startsWith('.')) return 'it is hidden';
    const owner = stemOf(name).replace(derived, '');
    return owner !== stemOf(name) && stems.has(owner)
      ? `by its name it belongs to the photo ${owner}`
      : undefined;
  }
  const photos = [];
  for (const name of names.sort()) {
    const reason = whyNot(name);
    if (reason) skipped.push([join(folder, name), reason]);
    else photos.push(join(folder, name));
  }
  if (photos.length === 0) throw invalid(`${folder} has no images`);
  return photos;
}

function outputFormats(name: string, command: Command, { outputs, format }: Invocation, isBatch: boolean) {
  // A file with the photo's own name is where people keep their annotations.
  if (!command.suffix && outputs.length === 0) throw new UsageError(`${name} needs -o`);
  const known = Object.keys(command.formats);
  const namesFolder = (path: string) =>
    isFolder(path) || /[/\\]$/.test(path) || (isBatch && !known.includes(formatOf(path)));
  const toFolder = outputs.length <= 1 && outputs.every(namesFolder);
  if (isBatch && !toFolder) throw new UsageError('for a batch, -o must be one folder');
  const formats = toFolder ? [format ?? known[0]] : outputs.map(formatOf);
  if (format && formats.some((own) => own !== format))
    throw new UsageError(`--format is ${format}, but -o names a file with another extension`);
  const unknown = formats.find((own) => !known.includes(own));
  if (unknown !== undefined)
    throw new UsageError(`${name} cannot write '.${unknown}'; it writes .${known.join(', .')}`);
  return { formats, toFolder };
}

export function planJobs(name: string, command: Command, invocation: Invocation): Plan {
  const { operands, outputs } = invocation;
  // An MPO file holds both views.
  const areMpoFiles = operands.every((path) => formatOf(path) === 'mpo');
  const isPair = command.operands.length === 2 && !areMpoFiles;
  if (isPair ? operands.length !== 2 : operands.length === 0) {
    throw new UsageError(`${name} needs ${command.operands.map((role) => `<${role}>`).join(' and ')}`);
  }
  const sources = isPair ? operands.slice(0, 1) : operands;
  const isBatch = sources.length > 1 || isFolder(sources[0]);
  if (isPair && isBatch && !isFolder(operands[1]))
    throw new UsageError(`${name} needs two files or two folders`);
  const { formats, toFolder } = outputFormats(name, command, invocation, isBatch);

  const settings = { ...invocation.settings };
  const given: Record<string, string | undefined> = isPair ? { right: operands[1] } : {};
  for (const [role, { isInline }] of Object.entries(command.companions)) {
    if (isInline && settings[role] !== undefined) continue;
    given[role] = settings[role] as string | undefined;
    delete settings[role];
  }

  const find = fileFinder();
  function jobFor(input: string): Job {
    const pictures = formats[0] === 'json' ? undefined : command.pictures;
    const suffixes = pictures?.map((part) => `${command.suffix}-${part}`) ?? [command.suffix];
    const names = suffixes.map((suffix) => [parse(input).name, suffix, formats[0]].filter(Boolean).join('.'));
    const job: Job = {
      command: name,
      files: { input },
      settings,
      outputs: toFolder ? names.map((named) => join(outputs[0] ?? dirname(input), named)) : outputs,
    };
    for (const [role, path] of Object.entries(given)) {
      const { extensions = picture, mayOmitRole } = command.companions[role] ?? {};
      const stems = [
        `${stemOf(input)}.${role}`,
        ...(path !== undefined || mayOmitRole ? [stemOf(input)] : []),
      ];
      const fits = (file: string) => extensions.test(file) && resolve(file) !== resolve(input);
      const matches =
        stems
          .map((stem) => find(path ?? dirname(input), stem).filter(fits))
          .find(({ length }) => length > 0) ?? [];
      const [file, rival] = path === undefined || isFolder(path) ? matches : [path];
      job.files[role] = file;
      if (rival) job.fault = `both ${file} and ${rival} could be meant for it`;
      // Going on without it would hide that the file was not found.
      if (path !== undefined && !file)
        job.fault = `the folder ${role === 'right' ? 'of right views' : `of --${role}`} has no file for it`;
    }
    return job;
  }
  const skipped: Plan['skipped'] = [];
  const jobs = sources
    .flatMap((source) => (isFolder(source) ? photosIn(source, skipped) : source))
    .map(jobFor);
  const mentioned = [
    ...outputs,
    ...Object.values({ ...given, ...settings }),
    ...jobs.flatMap((job) => [...Object.values(job.files), ...job.outputs]),
  ];
  const used = new Set(mentioned.map((path) => resolve(String(path))));
  return { jobs, formats, skipped: skipped.filter(([path]) => !used.has(resolve(path))) };
}
