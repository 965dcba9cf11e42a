import { effect, type Signal } from '@preact/signals-core';
import {
  Contrast,
  Eye,
  EyeOff,
  Image,
  Maximize,
  Redo2,
  Scissors,
  Trash2,
  Undo2,
  ZoomIn,
  ZoomOut,
} from 'lucide';

import { choices, icon, iconButton, slider } from './controls.js';
import { bind, h } from './dom.js';
import { brushSizes, type Easel } from './easel.js';
import { clamp } from './geometry.js';
import type { Shortcuts } from './shortcuts.js';
import { clearAction, tools } from './tools.js';
import type { View } from './types.js';

export interface Controls {
  toolbar: HTMLElement;
  zoom: HTMLElement;
  shortcuts: Shortcuts;
}

const views = [
  { value: 'overlay' as const, label: 'Overlay', icon: Image, key: '1' },
  { value: 'cutout' as const, label: 'Cut-out', icon: Scissors, key: '2' },
  { value: 'matte' as const, label: 'Matte', icon: Contrast, key: '3' },
];

function labelMenu({ names, label, chosenLabel, colorOf }: Easel): HTMLElement {
  const menu = h('select', {
    ariaLabel: 'Label in hand',
    onchange: () => (chosenLabel.value = Number(menu.value)),
  });
  effect(() => {
    const entries = Object.entries(names.value ?? {});
    menu.hidden = entries.length === 0;
    menu.replaceChildren(...entries.map(([value, name]) => h('option', { value }, name)));
    menu.value = String(label.value);
    menu.style.borderLeftColor = colorOf(label.value);
  });
  return menu;
}

/** The buttons and keys that work an easel: tools, labels, brush size, history and zoom; and the `view`, if any. */
export function easelControls(easel: Easel, view?: Signal<View>): Controls {
  const { work, tool, names, viewport, brushSize, marksVisible } = easel;
  const toolChoices = choices('Tool', tool, tools);
  toolChoices.classList.add('tools');
  effect(() => {
    for (const hair of toolChoices.querySelectorAll<HTMLElement>('.hair')) hair.hidden = !!names.value;
    if (names.value && tool.value === 'hair') tool.value = 'object';
  });
  const viewChoices = view ? [bind(choices('Show', view, views), () => ({ hidden: !!names.value }))] : [];
  viewChoices[0]?.classList.add('views');

  const undo = (): void => work.value?.undo();
  const redo = (): void => work.value?.perform({ run: work.value.editor.redo.bind(work.value.editor) });
  const clear = (): void => {
    work.value?.perform(clearAction(work.value.editor));
    tool.value = 'box';
  };
  const cancel = (): boolean => !!work.value?.busy.value && (work.value.cancel(), true);
  const chooseByNumber = (number: number): void => {
    if (names.value)
      easel.chosenLabel.value = Number(Object.keys(names.value)[number - 1] ?? easel.label.value);
    else if (view) view.value = views[number - 1]?.value ?? view.value;
  };
  const zoomIn = (): void => viewport.zoom(1.5);
  const zoomOut = (): void => viewport.zoom(1 / 1.5);
  const fit = (): void => viewport.fit();
  const toggleMarks = (): void => {
    marksVisible.value = !marksVisible.value;
  };
  const scaleBrush = (factor: number): void => {
    brushSize.value = clamp(Math.round(brushSize.value * factor), brushSizes.min, brushSizes.max);
  };

  const hideMarks = iconButton('Hide marks', Eye, toggleMarks, 'M');
  hideMarks.append(icon(EyeOff));
  const toolbar = h(
    'div',
    { className: 'toolbar' },
    toolChoices,
    labelMenu(easel),
    ...viewChoices,
    h(
      'label',
      { className: 'brush-size' },
      h('span', {}, 'Size'),
      slider('Brush size', brushSize, brushSizes.min, brushSizes.max),
    ),
    h(
      'div',
      { className: 'history' },
      bind(iconButton('Undo', Undo2, undo, 'Ctrl+Z'), () => ({
        disabled: !work.value?.current.canUndo && !work.value?.pending.value.length,
      })),
      bind(iconButton('Redo', Redo2, redo, 'Ctrl+Shift+Z'), () => ({
        disabled: !work.value?.current.canRedo,
      })),
      bind(hideMarks, () => ({ ariaPressed: String(!marksVisible.value) })),
      iconButton('Clear marks', Trash2, clear),
    ),
  );
  const zoom = h(
    'div',
    { className: 'zoom', role: 'group', ariaLabel: 'Zoom' },
    iconButton('Zoom out', ZoomOut, zoomOut, '−'),
    h('span', {}, () => `${Math.round(viewport.placement.value.scale * 100)}%`),
    iconButton('Zoom in', ZoomIn, zoomIn, '+'),
    iconButton('Fit the photo', Maximize, fit, '0'),
  );
  const shortcuts: Shortcuts = {
    ...Object.fromEntries(tools.map(({ key, value }) => [key, () => (tool.value = value)])),
    ...Object.fromEntries(
      [1, 2, 3, 4, 5, 6, 7, 8, 9].map((number) => [number, () => chooseByNumber(number)]),
    ),
    escape: cancel,
    'mod+z': undo,
    'mod+shift+z': redo,
    'mod+y': redo,
    '[': () => scaleBrush(1 / 1.3),
    ']': () => scaleBrush(1.3),
    '+': zoomIn,
    '=': zoomIn,
    '-': zoomOut,
    '0': fit,
    m: toggleMarks,
  };
  return { toolbar, zoom, shortcuts };
}
