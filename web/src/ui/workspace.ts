import { h } from './dom';

export interface WorkspaceParts {
  toolbar: HTMLElement;
  content: HTMLElement[];
  status: HTMLElement;
  panel: HTMLElement[];
}

/** The frame that views share: tools above the content, status below it, and a panel of settings beside it. */
export function workspace(name: string, { toolbar, content, status, panel }: WorkspaceParts): HTMLElement {
  return h(
    'div',
    { className: `workspace ${name}` },
    toolbar,
    h('div', { className: 'content' }, ...content),
    status,
    h('aside', { ariaLabel: 'Settings' }, ...panel),
  );
}
