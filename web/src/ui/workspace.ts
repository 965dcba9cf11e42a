import { h } from '@element/dom';

export interface WorkspaceParts {
  toolbar: HTMLElement;
  content: HTMLElement[];
  status: HTMLElement;
  panel: HTMLElement[];
}

const aside = (panel: HTMLElement[]): HTMLElement => h('aside', { ariaLabel: 'Settings' }, ...panel);

/** The frame that views share: tools above the content, status below it, and a panel of settings beside it. */
export function workspace(name: string, { toolbar, content, status, panel }: WorkspaceParts): HTMLElement {
  return h(
    'div',
    { className: `workspace ${name}` },
    toolbar,
    h('div', { className: 'content' }, ...content),
    status,
    aside(panel),
  );
}

/** The same frame around a `<histocut-editor>`, which has the tools, the content and the status. */
export function editorWorkspace(name: string, editor: HTMLElement, panel: HTMLElement[]): HTMLElement {
  return h('div', { className: `workspace ${name}` }, editor, aside(panel));
}
