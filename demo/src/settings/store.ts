// The one owner of the address and the settings. An edit rewrites the current entry of the history,
// and arriving at an entry, by any route, rewrites the form. So the two always agree.

import { accepts, fields, textOf, write } from './fields';
import { POWERS_SETTINGS, PRIVATE_SETTINGS, type SettingName } from './names';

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

const linked = fields.filter(({ name }) => !PRIVATE_SETTINGS.some((secret) => secret === name));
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
  for (const field of linked) write(field, known.get(field.name) ?? defaultOf(field.name, query));
  if (location.hash && location.hash !== `#${currentScreen()}`) unknown.push(location.hash);
  commit(unknown);
}

function commit(unknown: string[]): void {
  ignored = unknown;
  const query = new URLSearchParams();
  // The default of `work` depends on the rest of the query, so it comes last.
  for (const name of [...[...defaults.keys()].filter((other) => other !== 'work'), 'work']) {
    if (textOf(name) !== defaultOf(name, query)) query.set(name, textOf(name));
  }
  const address = new URL(location.href);
  address.search = `${query}`;
  address.hash &&= currentScreen();
  if (address.href !== location.href) history.replaceState(null, '', address);
  for (const listener of listeners) listener();
}

/** A link that sets up a run of plain powers, and names no `work`, means that run. */
function defaultOf(name: string, query: URLSearchParams): string {
  if (name === 'work' && POWERS_SETTINGS.some((other) => query.has(other))) return 'powers';
  return defaults.get(name) as string;
}
