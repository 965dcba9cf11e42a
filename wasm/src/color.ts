import names from 'color-name';
import { refuse } from './check.js';

/** A CSS name such as `'white'`, `'#rgb'` to `'#rrggbbaa'`, or `[red, green, blue]` from 0 to 255 with or without alpha. */
export type Color = string | readonly number[];

function channelsOf(text: string): readonly number[] | undefined {
  if (text === 'transparent') return [0, 0, 0, 0];
  if (Object.hasOwn(names, text)) return names[text as keyof typeof names];
  const digits = /^#?((?:[\da-f]{1,2}){3,4})$/.exec(text)?.[1] ?? '';
  const pairs = digits.length > 4 ? digits : digits.replace(/./g, '$&$&');
  return pairs.length % 2 ? undefined : pairs.match(/../g)?.map((pair) => parseInt(pair, 16));
}

/** @internal Red, green, blue and alpha. */
export function color(value: unknown, name: string): number[] {
  const channels: unknown = typeof value === 'string' ? channelsOf(value.trim().toLowerCase()) : value;
  const isByte = (channel: number) => channel === (channel & 255);
  if (Array.isArray(channels) && [3, 4].includes(channels.length) && channels.every(isByte))
    return [...channels, 255].slice(0, 4);
  return refuse(name, value, "a colour such as 'white', '#ff8800' or [255, 136, 0]");
}
