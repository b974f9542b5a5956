import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const NOT_INSTALLED = 'It is not installed: run `npm ci --prefix client-js/test/runtimes`.';

/** The path of a file in one of the packages of test/runtimes, if they are installed. */
export function installed(path: string): string | undefined {
  const file = fileURLToPath(new URL(`../runtimes/node_modules/${path}`, import.meta.url));
  return existsSync(file) ? file : undefined;
}
