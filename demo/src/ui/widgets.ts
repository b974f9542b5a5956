// The pieces that results are shown with. styles/results.css draws them.

import { type Content, element } from './dom';
import { abbreviate } from './format';

/** The name of a colour in styles/page.css. */
export type Colour = 'accent' | 'teal' | 'amber' | 'rose' | 'grey';

/** What a run has to show. */
export interface Result {
  /** One sentence, which a screen reader says when the run ends. */
  summary: string;
  content: Content[];
}

export function card(title: string, ...content: Content[]): HTMLElement {
  return element('div', { class: 'card' }, element('h3', {}, title), ...content);
}

export function note(...content: Content[]): HTMLElement {
  return element('p', { class: 'note' }, ...content);
}

export function paragraph(...content: Content[]): HTMLElement {
  return element('p', {}, ...content);
}

/** A long number opens to show all its digits. */
export function number(value: bigint, ...label: Content[]): HTMLElement {
  const short = [element('code', {}, abbreviate(value)), ...label];
  if (!abbreviate(value).includes('…')) return element('span', {}, ...short);
  const digits = (text: string) => element('code', { class: 'digits', tabindex: '0' }, text);
  return element(
    'details',
    {},
    element('summary', {}, ...short),
    element('small', {}, 'In decimal'),
    digits(`${value}`),
    element('small', {}, 'In hexadecimal'),
    digits(value.toString(16).replace(/^-?/, '$&0x')),
  );
}

export function columns(...cards: Content[]): HTMLElement {
  return element('div', { class: 'columns' }, ...cards);
}

export function verdict(good: boolean, text: string): HTMLElement {
  return element('p', { class: good ? 'verdict' : 'verdict bad' }, text);
}

export function swatch(colour: Colour, label: string): HTMLElement {
  return element('span', {}, painted(element('span', { class: 'swatch' }), colour), label);
}

export function facts(...pairs: [term: Content, value: Content][]): HTMLElement {
  const rows = pairs.map(([term, value]) =>
    element('div', {}, element('dt', {}, term), element('dd', {}, value)),
  );
  return element('dl', { class: 'facts' }, ...rows);
}

export interface Bar {
  label: string;
  detail?: string;
  value: Content;
  segments: [colour: Colour, length: number][];
}

/** Horizontal bars on one scale. */
export function bars(...rows: Bar[]): HTMLElement {
  const lengths = rows.map(({ segments }) => segments.reduce((sum, [, part]) => sum + part, 0));
  const items = rows.map(({ label, detail, value, segments }) => {
    const parts = segments.map(([colour, length]) => {
      const part = painted(element('span'), colour);
      part.style.width = `${(100 * length) / Math.max(...lengths)}%`;
      return part;
    });
    const bar = element('div', { class: 'bar' }, ...parts);
    return element(
      'li',
      {},
      element('span', {}, label),
      detail && element('small', {}, detail),
      element('span', { class: 'value' }, value),
      bar,
    );
  });
  return element('ul', { class: 'bars' }, ...items);
}

/** Where the columns do not fit, each row becomes a block, with a heading beside each cell. */
export function table(name: string, headings: string[], rows: Content[][]): HTMLElement {
  const head = element('tr', {}, ...headings.map((text) => element('th', { scope: 'col' }, text)));
  const cell = (content: Content, column: number) =>
    element('td', { 'data-heading': headings[column] ?? '' }, element('div', {}, content));
  const body = rows.map((row) => element('tr', {}, ...row.map(cell)));
  const parts = [element('thead', {}, head), element('tbody', {}, ...body)];
  return element('div', { class: 'table' }, element('table', { 'aria-label': name }, ...parts));
}

function painted(target: HTMLElement, colour: Colour): HTMLElement {
  target.style.setProperty('--colour', `var(--${colour})`);
  return target;
}
