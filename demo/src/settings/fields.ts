// The form's controls, each read and written as text.

import { byId, element } from '../ui/dom';
import type { SettingName } from './names';

export type Field = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

const form = byId<HTMLFormElement>('settings');

export const fields = [...form.elements].filter((control): control is Field => 'value' in control);

/** A checkbox gives "on" or nothing. */
export function textOf(name: string): string {
  const control = form.elements.namedItem(name) as Field;
  if (isCheckbox(control)) return control.checked ? 'on' : '';
  return control.value.trim();
}

/** Whether the field can hold this text. */
export function accepts(field: Field, text: string): boolean {
  if (isCheckbox(field)) return text === 'on';
  return !('options' in field) || [...field.options].some(({ value }) => value === text);
}

export function write(field: Field, text: string): void {
  if (isCheckbox(field)) field.checked = text === 'on';
  else field.value = text;
}

/** Marks the fields, and repeats the message under the first of them that is in the settings. */
export function markInvalid(names: SettingName[], message: string): void {
  const marked = fields.filter(({ name }) => names.includes(name as SettingName));
  for (const field of marked) field.setAttribute('aria-invalid', 'true');
  const first = marked.find((field) => form.contains(field));
  if (!first) return;
  first.setAttribute('aria-description', message);
  const line = first.closest('.row') ?? first.closest('label');
  line?.after(element('p', { id: 'field-error' }, message));
  byId<HTMLDetailsElement>('settings-drawer').open = true;
}

export function clearInvalid(): void {
  document.getElementById('field-error')?.remove();
  for (const field of fields) {
    field.removeAttribute('aria-invalid');
    field.removeAttribute('aria-description');
  }
}

function isCheckbox(control: Field): control is HTMLInputElement {
  return control instanceof HTMLInputElement && control.type === 'checkbox';
}
