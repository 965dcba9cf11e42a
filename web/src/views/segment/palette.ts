import { bind, h } from '@element/dom';
import type { Easel } from '@element/easel';
import { isCutout } from '@element/work';
import { computed, effect, signal, untracked } from '@preact/signals-core';
import type { Controls, LabelEditor } from 'histocut/worker';
import { Plus, X } from 'lucide';

import { keepNames } from '../../photo/library';
import { button, iconButton, section } from '../../ui/controls';

/** A label's value is one byte, and 0 means none. */
const maxLabel = 255;

/** The labels to draw with, and the fields that name them. */
export class Palette {
  readonly element: HTMLElement;
  readonly #easel: Easel;
  /** Labels that have been added, and are still on their way to the editor. The user may already be typing. */
  readonly #coming = signal<Record<number, string>>({});
  readonly #names = computed(() => ({ ...this.#coming.value, ...this.#easel.names.value }));
  readonly #labels = computed(() => Object.keys(this.#names.value).map(Number));
  readonly #rows = new Map<number, HTMLElement>();

  constructor(easel: Easel) {
    this.#easel = easel;
    const list = h('ul', { className: 'palette' });
    effect(() => {
      for (const label of this.#labels.value) {
        if (!this.#rows.has(label))
          this.#rows.set(
            label,
            untracked(() => this.#row(label)),
          );
      }
      // Rows that stay are not moved, since that would take the focus from them.
      for (const [label, row] of this.#rows) if (!this.#labels.value.includes(label)) row.remove();
      this.#labels.value.forEach((label, i) => {
        const row = this.#rows.get(label);
        if (row && list.children[i] !== row) list.insertBefore(row, list.children[i] ?? null);
      });
    });
    const add = button('Add a label', Plus, () => this.add());
    add.title = 'Add a label (N)';
    bind(add, () => ({ disabled: !easel.work.value || this.#labels.value.length === maxLabel }));
    this.element = section('Labels', list, add);
  }

  /** Puts a new label in hand, with its name ready to be typed over. */
  add(): void {
    const labels = this.#labels.value;
    let label = (labels.at(-1) ?? 0) + 1;
    if (label > maxLabel) label = labels.findIndex((used, i) => used !== i + 1) + 1;
    if (label === 0 || !this.#easel.work.value) return;
    let number = label;
    while (Object.values(this.#names.value).includes(`object ${String(number)}`)) number++;
    const name = `object ${String(number)}`;
    this.#coming.value = { ...this.#coming.value, [label]: name };
    this.#easel.chosenLabel.value = label;
    this.#perform(
      (editor, controls) => editor.setName(label, name, controls),
      () =>
        (this.#coming.value = Object.fromEntries(
          Object.entries(this.#coming.value).filter(([key]) => Number(key) !== label),
        )),
    );
    const field = this.#rows.get(label)?.querySelector<HTMLInputElement>('[type=text]');
    field?.focus();
    field?.select();
  }

  #perform(operate: (editor: LabelEditor, controls: Controls) => Promise<unknown>, atEnd?: () => void): void {
    const work = this.#easel.work.value;
    const editor = work?.editor;
    if (!work || !editor || isCutout(editor)) return;
    work.perform({
      run: (controls) =>
        operate(editor, controls)
          .then(() => keepNames(editor.names))
          .finally(atEnd),
    });
  }

  #row(label: number): HTMLElement {
    const { chosenLabel, colorOf } = this.#easel;
    const name = computed(() => this.#names.value[label] ?? '');
    const choose = (): void => {
      chosenLabel.value = label;
    };
    const swatch = h('input', { type: 'radio', name: 'label', onchange: choose });
    swatch.style.color = colorOf(label);
    const field = h('input', {
      type: 'text',
      ariaLabel: `Name of label ${String(label)}`,
      onpointerdown: choose,
    });
    name.subscribe((text) => (field.value = text));
    field.onchange = () => {
      const typed = field.value;
      // A name that is refused gives way to the one before.
      const showTrueName = (): unknown => field.value === typed && (field.value = name.value);
      this.#perform((editor, controls) => editor.setName(label, typed, controls), showTrueName);
    };
    field.onkeydown = ({ key }) => key !== 'Enter' || (field.blur(), true);
    const remove = iconButton('Remove the label', X, () => {
      this.#perform((editor, controls) => editor.removeLabel(label, controls));
    });
    const place = (): number => this.#labels.value.indexOf(label) + 1;
    return h(
      'li',
      {},
      bind(swatch, () => ({ checked: this.#easel.label.value === label, ariaLabel: `Label ${name.value}` })),
      field,
      h('kbd', { ariaHidden: 'true' }, () => (place() < 10 ? String(place()) : '')),
      bind(remove, () => ({ ariaLabel: `Remove ${name.value}`, disabled: this.#labels.value.length === 1 })),
    );
  }
}
