// The benchmark's Markdown tables.

export const digits = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 }).format;

/** @param {number} ms */
export const time = (ms) => `${digits(ms)} ms`;

/** @param {number} ratio */
export const speedup = (ratio) => `**${digits(ratio)}**`;

/**
 * @param {string} title
 * @param {string[]} headings
 * @param {string[][]} rows
 */
export function printTable(title, headings, rows) {
  const lines = [headings, headings.map(() => '---'), ...rows];
  console.log(`\n### ${title}\n\n${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}`);
}

/**
 * The median of each figure by itself. Anything else is the first run's.
 * @template {object} Run
 * @param {Run[]} runs
 * @returns {Run}
 */
export function medians(runs) {
  const entries = Object.entries(runs[0] ?? {}).map(([name, first]) => {
    const values = runs.map((run) => Number(Reflect.get(run, name)));
    return [
      name,
      typeof first === 'number' ? values.sort((a, b) => a - b)[runs.length >> 1] : first,
    ];
  });
  return Object.fromEntries(entries);
}
