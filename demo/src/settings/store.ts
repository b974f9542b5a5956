// The one owner of the address and the settings. An edit rewrites the current entry of the history,
// and arriving at an entry, by any route, rewrites the form. So the two always agree.

import { accepts, fields, textOf, write } from './fields';
import type { SettingName } from './names';

export const SCREENS = ['measure', 'sweep', 'inspect', 'ballot'] as const;
export type Screen = (typeof SCREENS)[number];

/** Gives a setting's text. */
export type Settings = (name: SettingName) => string;

/** The settings as they were when a run started. */
export interface Snapshot {
  settings: Settings;
  link: string;
  /** Whether a setting that the run has read is different now. */
  isOutdated(): boolean;
}

/** The visitor's own number is a secret, so it never goes into the address. */
const linked = fields.filter(({ name }) => name !== 'number');
const defaults = new Map(linked.map(({ name }) => [name, textOf(name)]));
const listeners: (() => void)[] = [];
let ignored: string[] = [];

export const setting: Settings = textOf;

export function currentScreen(): Screen {
  return SCREENS.find((screen) => location.hash === `#${screen}`) ?? 'measure';
}

/** What the link held that the page does not know, until the next edit or move. */
export function ignoredInLink(): string[] {
  return ignored;
}

/** Calls the listener now, and whenever a setting or the screen changes. */
export function onChange(listener: () => void): void {
  listeners.push(listener);
  listener();
}

/** As `onChange`, but not while the visitor is still typing in a field. */
export function onSettled(listener: () => void): void {
  addEventListener('popstate', listener);
  for (const field of fields) field.addEventListener('change', listener);
  listener();
}

/** Edits settings as the visitor would. */
export function change(texts: Partial<Record<SettingName, string>>): void {
  for (const field of fields) {
    const text = texts[field.name as SettingName];
    if (text !== undefined) write(field, text);
  }
  commit([]);
}

export function takeSnapshot(): Snapshot {
  const texts = new Map(fields.map(({ name }) => [name, textOf(name)]));
  const read = new Set<SettingName>();
  return {
    settings(name) {
      read.add(name);
      return texts.get(name) as string;
    },
    link: location.href,
    isOutdated: () => [...read].some((name) => texts.get(name) !== textOf(name)),
  };
}

export function bindToAddress(): void {
  // A click on a tab fires it too, as do Back, Forward and a fragment that is typed in.
  addEventListener('popstate', readAddress);
  for (const field of fields) field.addEventListener('input', () => commit([]));
  readAddress();
}

function readAddress(): void {
  const query = new URLSearchParams(location.search);
  const known = new URLSearchParams();
  const unknown: string[] = [];
  for (const [name, text] of query) {
    const field = linked.find((candidate) => candidate.name === name);
    if (field && accepts(field, text) && !known.has(name)) known.set(name, text);
    else unknown.push(`${name}=${text}`);
  }
  for (const field of linked) write(field, known.get(field.name) ?? defaults.get(field.name) ?? '');
  if (location.hash && location.hash !== `#${currentScreen()}`) unknown.push(location.hash);
  commit(unknown);
}

function commit(unknown: string[]): void {
  ignored = unknown;
  const query = new URLSearchParams();
  for (const [name, text] of defaults) if (textOf(name) !== text) query.set(name, textOf(name));
  const address = new URL(location.href);
  address.search = `${query}`;
  address.hash &&= currentScreen();
  if (address.href !== location.href) history.replaceState(null, '', address);
  for (const listener of listeners) listener();
}
