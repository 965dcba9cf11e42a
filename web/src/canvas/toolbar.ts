import { Eye, EyeOff, Hand, Maximize, Redo2, Trash2, Undo2, ZoomIn, ZoomOut } from 'lucide';

import { type Choice, choices, icon, iconButton, slider } from '../ui/controls';
import { bind, h } from '../ui/dom';
import { formatNumber } from '../ui/format';
import type { Shortcuts } from '../ui/shortcuts';
import { brushSizes, type Easel, type Tool } from './easel';
import { clamp } from './geometry';

export interface ToolChoice extends Choice<Tool> {
  key: string;
}

export interface Controls {
  toolbar: HTMLElement;
  zoom: HTMLElement;
  shortcuts: Shortcuts;
}

const panTool: ToolChoice = { value: 'pan', label: 'Pan', icon: Hand, key: 'h' };

/** The buttons and keys that work an easel: its `tools` and pan, brush size, history and zoom. */
export function easelControls(easel: Easel, tools: ToolChoice[]): Controls {
  const { drawing, viewport, brushSize, marksVisible } = easel;
  const allTools = [...tools, panTool];

  const undo = (): void => drawing.value.undo();
  const redo = (): void => drawing.value.redo();
  const clear = (): void => drawing.value.replace([]);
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
    choices('Tool', easel.tool, allTools),
    h(
      'label',
      { className: 'brush-size' },
      h('span', {}, 'Size'),
      slider('Brush size', brushSize, brushSizes.min, brushSizes.max),
    ),
    h(
      'div',
      { className: 'history' },
      bind(iconButton('Undo', Undo2, undo, 'Ctrl+Z'), () => ({ disabled: !drawing.value.canUndo.value })),
      bind(iconButton('Redo', Redo2, redo, 'Ctrl+Shift+Z'), () => ({
        disabled: !drawing.value.canRedo.value,
      })),
      bind(hideMarks, () => ({ ariaPressed: String(!marksVisible.value) })),
      bind(iconButton('Clear marks', Trash2, clear), () => ({
        disabled: drawing.value.marks.value.length === 0,
      })),
    ),
  );
  const zoom = h(
    'div',
    { className: 'zoom', role: 'group', ariaLabel: 'Zoom' },
    iconButton('Zoom out', ZoomOut, zoomOut, '−'),
    h('span', {}, () => `${formatNumber(viewport.placement.value.scale * 100)}%`),
    iconButton('Zoom in', ZoomIn, zoomIn, '+'),
    iconButton('Fit the photo', Maximize, fit, '0'),
  );
  const shortcuts: Shortcuts = {
    ...Object.fromEntries(allTools.map((tool) => [tool.key, () => (easel.tool.value = tool.value)])),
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
