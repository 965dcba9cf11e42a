import type { Signal } from '@preact/signals-core';
import type { IconNode } from 'lucide';

import { button } from '../ui/controls';
import { bind, h } from '@element/dom';

const rules = {
  any: { allows: Number.isFinite, message: 'Enter a number.' },
  whole: { allows: Number.isInteger, message: 'Enter a whole number.' },
  positive: { allows: (value: number) => value > 0 && value < Infinity, message: 'Enter a number above 0.' },
};

export interface Field<Values> {
  name: keyof Values;
  label: string;
  rule: keyof typeof rules;
  /** What an empty field stands for. Without this, a field may not be empty. */
  blank?: string;
}

/** A text field for each of some numbers in `values`. What breaks a rule is pointed out, and changes nothing. */
export function numberFields<Values extends { [Name in keyof Values]: number | undefined }>(
  values: Signal<Values>,
  fields: Field<Values>[],
): HTMLElement {
  const labels = fields.map(({ name, label, rule, blank }) => {
    const input = h('input', { type: 'text', placeholder: blank ?? '', autocomplete: 'off' });
    input.onchange = () => {
      const text = input.value.trim().replace(',', '.').replace('−', '-');
      const value = text ? Number(text) : undefined;
      const allowed = value === undefined ? blank !== undefined : rules[rule].allows(value);
      input.setCustomValidity(allowed ? '' : rules[rule].message);
      if (input.reportValidity()) values.value = { ...values.value, [name]: value };
    };
    bind(input, () => {
      input.setCustomValidity('');
      return { value: String(values.value[name] ?? '') };
    });
    return h('label', {}, label, input);
  });
  return h('div', { className: 'fields' }, ...labels);
}

export function fileButton(label: string, shape: IconNode, open: (files: File[]) => void): HTMLElement[] {
  const input = h('input', { type: 'file', accept: 'image/*', multiple: true, hidden: true });
  input.onchange = () => {
    if (input.files?.length) open([...input.files]);
    // Otherwise choosing the same file again would go unnoticed.
    input.value = '';
  };
  return [button(label, shape, () => input.click()), input];
}
