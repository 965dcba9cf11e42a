import { HistocutError } from '../error.js';
import type { Controls } from '../types.js';
import type { CocoPhoto } from './annotations/coco-photo.js';
import type { PhotoHeader } from './photo.js';

/** A command line that makes no sense, as opposed to a file that failed. */
export class UsageError extends Error {}

/** Runs a check of the package's on the options, whose refusal is then the command line's. */
export async function asUsage(check: () => unknown): Promise<void> {
  try {
    await check();
  } catch (error) {
    throw error instanceof HistocutError && error.code === 'invalid-input'
      ? new UsageError(error.message)
      : error;
  }
}

/** Refuses the first of these settings that is given. */
export function refuseAny(settings: Settings, names: string[], why: string): void {
  const given = names.find((name) => settings[name] !== undefined);
  if (given)
    throw new UsageError(`--${given.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)} ${why}`);
}

/** A fault in a file. */
export const invalid = (message: string) => new HistocutError('invalid-input', message);

export interface Option {
  /** What stands for the value in the help; `N` is read as a number. A switch has none. */
  value?: string;
  short?: string;
  help: string;
}

/** By the API's names, such as `maxDisparity` for `--max-disparity`. */
export type Settings = Record<string, string | number | boolean | undefined>;

/** One input's work, as plain data that can go to a thread. */
export interface Job {
  command: string;
  /** Paths by their roles. `input` is the photo, the left view or the depth. */
  files: { input: string } & Record<string, string | undefined>;
  /** Why its companions could not be found. */
  fault?: string;
  /** The size of the input, once it has been checked. */
  pixels?: number;
  outputs: string[];
  settings: Settings;
  /** From a COCO file: the size that it states, and the boxes to cut. */
  coco?: CocoPhoto;
  /** Asks for the command's `survey`, and no solve. */
  isSurvey?: boolean;
  /** All that the surveys of the batch have found. */
  surveyed?: unknown[];
}

export type Summary = Record<string, unknown>;

export interface Solution {
  /** What `--json` prints. */
  summary: Summary;
  /** Parts that failed, although the outputs can be written. */
  faults?: string[];
  /** What the user should know of the result. */
  notes?: string[];
  /** The contents of an output, given one of the command's `formats`. */
  encode(format: string, path: string): Promise<Uint8Array | string> | Uint8Array | string;
}

export interface Companion {
  /** The extensions that it may have, if it is no picture. */
  extensions?: RegExp;
  /** Beside `photo.jpg` it may be named like `photo.txt`, without its role. */
  mayOmitRole?: boolean;
  /** Its option gives the value itself, and not a path. */
  isInline?: boolean;
}

export interface Command {
  purpose: string;
  /** The roles of the positional arguments. */
  operands: string[];
  /** Roles that an option can fill, or else a file such as `photo.marks.png` beside the input. */
  companions: Record<string, Companion>;
  /** Outputs are named like `photo.<suffix>.png` by default, or with no suffix like their photo. */
  suffix: string;
  /** For a command that writes several pictures: by default each is named like `photo.<suffix>-<picture>.png`. */
  pictures?: string[];
  /** What each extension holds. The first is the default. */
  formats: Record<string, string>;
  options: Record<string, Option>;
  /** With the method `auto`, it takes far less memory a pixel than the other commands. */
  isLean?: boolean;
  notes?: string;
  examples: string[];
  /** Throws a UsageError for settings that could not work on any file. */
  check?(settings: Settings, formats: string[], jobs: Job[]): void | Promise<void>;
  /** Throws for what is wrong with a job's companions, as far as that shows without reading any pixels. */
  inspect?(job: Job, photo: PhotoHeader): void | Promise<void>;
  /** Reads what the other jobs of a batch must know of this one. */
  survey?(job: Job): Promise<unknown[]>;
  solve(job: Job, controls: Controls): Promise<Solution>;
}

/** Options whose values are numbers, from their help texts. */
export function numbers(helps: Record<string, string>): Record<string, Option> {
  return Object.fromEntries(Object.entries(helps).map(([name, help]) => [name, { value: 'N', help }]));
}

/** A result's fields but for those with a value a pixel. */
export function summaryOf(result: object): Summary {
  return Object.fromEntries(Object.entries(result).filter(([, value]) => !ArrayBuffer.isView(value)));
}
