export type Row = Record<string, string | number | boolean>;

/** RFC 4180, with the first row's keys as the header. */
export function toCsv(rows: Row[]): string {
  const columns = Object.keys(rows[0] ?? {});
  const lines = [columns, ...rows.map((row) => columns.map((column) => row[column] ?? ''))];
  return lines.map((cells) => `${cells.map(escapeCell).join(',')}\r\n`).join('');
}

/** A spreadsheet runs a cell that starts like a formula, quoted or not. An apostrophe stops it. */
function escapeCell(cell: Row[string]): string {
  if (typeof cell !== 'string') return `${cell}`;
  // Where the list separator is a semicolon or a tab, a cell can start after one of those too.
  const text = cell.replace(/(?<=^|[;\t\r\n])(?=[\s"]*[=+\-@])/g, "'");
  return /[",;\s]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
