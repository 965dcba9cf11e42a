import type { Signal } from '@preact/signals-core';
import type { IconNode } from 'lucide';

import { button } from '../ui/controls';
import { bind, h } from '@element/dom';

const rules = {
  any: { allows: Number.isFinite, message: 'Enter a number.' },
  whole: { allows: Number.isInteger, message: 'Enter a whole number.' },
  positive: { allows: (value: number) => value > 0 && value < Infinity, message: 'Enter a number above 0.' },
};

/** A comma is a decimal point, unless it may as well separate thousands. */
const ambiguous = /^[-+]?[1-9]\d{0,2},\d{3}$/;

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
  onEdit?: (name: keyof Values) => void,
): HTMLElement {
  const labels = fields.map(({ name, label, rule, blank }) => {
    const input = h('input', { type: 'text', placeholder: blank ?? '', autocomplete: 'off' });
    input.onchange = () => {
      const text = input.value.trim().replace('−', '-');
      const value = text ? Number(text.replace(',', '.')) : undefined;
      const allowed = value === undefined ? blank !== undefined : rules[rule].allows(value);
      const fault = allowed ? '' : rules[rule].message;
      input.setCustomValidity(
        ambiguous.test(text)
          ? `Write ${text.replace(',', '')} or ${text.replace(',', '.')}, without the comma.`
          : fault,
      );
      if (!input.reportValidity()) return;
      values.value = { ...values.value, [name]: value };
      onEdit?.(name);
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
  const input = h('input', { type: 'file', accept: 'image/*,.mpo', multiple: true, hidden: true });
  input.onchange = () => {
    if (input.files?.length) open([...input.files]);
    // Otherwise choosing the same file again would go unnoticed.
    input.value = '';
  };
  return [button(label, shape, () => input.click()), input];
}
