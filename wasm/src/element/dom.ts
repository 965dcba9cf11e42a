import { effect } from '@preact/signals-core';

/** A function is a text that follows the signals it reads. */
export type Child = Node | string | (() => string);

/** Makes an element. Strings become text nodes, so file and label names are never parsed as markup. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.map((child) => (typeof child === 'function' ? liveText(child) : child)));
  return element;
}

function liveText(read: () => string): Text {
  const node = new Text();
  effect(() => {
    const text = read();
    // Writing the same text again would make a screen reader repeat it.
    if (node.data !== text) node.data = text;
  });
  return node;
}

/** Keeps some of an element's properties in step with the signals that `read` uses. */
export function bind<Target extends HTMLElement>(element: Target, read: () => Partial<Target>): Target {
  effect(() => {
    Object.assign(element, read());
  });
  return element;
}

export function context2d(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const context = canvas.getContext('2d');
  if (!context) throw new Error('The browser has no memory left for a canvas.');
  return context;
}
