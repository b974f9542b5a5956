// Elements are built from nodes and strings, never from markup, so that text stays text.

export type Content = Node | string | false | undefined;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...content: Content[]
): HTMLElementTagNameMap[Tag] {
  const created = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) created.setAttribute(name, value);
  created.append(...present(content));
  return created;
}

export function present(content: Content[]): (Node | string)[] {
  return content.filter((part) => part !== false && part !== undefined);
}

/** An element that index.html is known to hold. */
export function byId<Type extends HTMLElement = HTMLElement>(id: string): Type {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}.`);
  return found as Type;
}
