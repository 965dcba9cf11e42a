// Text files, and JSON that can be written back with every number as it was spelled.
import { readFileSync } from 'node:fs';
import { parse, stringify } from 'lossless-json';
import { invalid } from './command.js';

export type Entry = Record<string, unknown>;

export function readText(path: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    throw invalid(`${path} could not be read as UTF-8 text: ${(error as Error).message}`);
  }
}

/** A number that JavaScript would spell in another way, such as `1.0`, `NaN` or one of 19 digits. */
class Verbatim {
  constructor(readonly text: string) {}

  /** Equal ids give equal strings. */
  toString(): string {
    if (words.has(this.text)) return String(words.get(this.text));
    return Number.isSafeInteger(Number(this.text)) ? String(Number(this.text)) : this.text;
  }
}

/** Python writes these words, which JSON lacks. They pass through the parser as numbers that no program writes. */
const standIns = new Map(['NaN', 'Infinity', '-Infinity'].map((word, i) => [word, `0e-0000${i}`]));
const words = new Map([...standIns].map(([word, standIn]) => [standIn, word]));

/** Replaces words or stand-ins, but not within strings. */
function swapped(text: string, table: Map<string, string>): string {
  return text.replace(
    /"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\w.+-])(?:NaN|-?Infinity|0e-0000\d)(?![\w.])/g,
    (token) => table.get(token) ?? token,
  );
}

export function parseJson(path: string, text: string): unknown {
  try {
    return parse(swapped(text, standIns), null, (digits) =>
      String(Number(digits)) === digits ? Number(digits) : new Verbatim(digits),
    );
  } catch (error) {
    throw invalid(`${path} is not JSON: ${(error as Error).message}`);
  }
}

export function jsonOf(value: unknown, indent?: number): string {
  const verbatim = {
    test: (item: unknown) => item instanceof Verbatim,
    stringify: (item: unknown) => (item as Verbatim).text,
  };
  return swapped(stringify(value, null, indent, [verbatim]) ?? '', words);
}

const isSpelled = (value: unknown) =>
  value instanceof Verbatim || typeof value === 'string' || typeof value === 'number';

/** A name or an id as a text, whatever a file holds in its place. */
export const textOf = (value: unknown): string =>
  isSpelled(value) ? String(value) : jsonOf(value) || 'missing';

/** NaN for all but a number, or a text that is one. */
export function numberOf(value: unknown): number {
  return isSpelled(value) ? Number(String(value).trim() || NaN) : NaN;
}

export const isEntry = (value: unknown): value is Entry => Object(value) === value && !Array.isArray(value);

/** The list of objects that a file of some `format` must have under `key`. */
export function entriesIn(path: string, format: string, content: unknown, key: string): Entry[] {
  const entries = isEntry(content) && content[key];
  if (Array.isArray(entries) && entries.every(isEntry)) return entries;
  throw invalid(`${path} is not ${format}: it needs a list of objects named "${key}"`);
}
