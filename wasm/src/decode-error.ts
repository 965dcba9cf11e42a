import { HistocutError } from './error.js';

/** What to call a source in a message. */
export function sourceName(source: unknown): string {
  if (typeof source === 'string' || source instanceof URL) return String(source);
  const { name, currentSrc } = Object(source) as { name?: string; currentSrc?: string };
  return name || currentSrc?.slice(0, 200) || 'the source';
}

export function decodeError(
  source: unknown,
  cause: unknown,
  reason = (cause as Error).message.trim(),
): HistocutError {
  return new HistocutError(
    'invalid-input',
    `${sourceName(source)} could not be read as an image: ${reason}`,
    { cause },
  );
}
