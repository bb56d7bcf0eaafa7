import { stripVTControlCharacters, styleText } from 'node:util';
import { spellOutHidden } from '../base/hidden-characters.ts';

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 120;
const CLEAR_LINE = '\r\u001b[K';

type Style = Parameters<typeof styleText>[0];

/** Text from an agent or an app must not be able to move the cursor, set the clipboard or reorder a line. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, '');
}

/** Colours only where the terminal wants it. */
export function styled(style: Style, text: string): string {
  return styleText(style, plain(text));
}

export function print(line = ''): void {
  process.stdout.write(`${line}\n`);
}

/** For what is not the command's result, so that it stays out of a pipe. */
export function note(text: string): void {
  process.stderr.write(`${styleText('dim', plain(text), { stream: process.stderr })}\n`);
}

export function printTable(headings: string[], rows: string[][], ifEmpty: string): void {
  if (rows.length === 0) {
    note(ifEmpty);
    return;
  }
  const widths = headings.map((heading, column) =>
    Math.max(heading.length, ...rows.map((row) => row[column]?.length ?? 0)),
  );
  const format = (cells: string[]): string =>
    cells
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd();
  print(styled('bold', format(headings)));
  for (const row of rows) print(plain(format(row)));
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** The first few names, and how many more there are. */
export function someOf(names: string[], shown = 10): string {
  const more = names.length > shown ? ` and ${(names.length - shown).toLocaleString('en')} more` : '';
  return names.slice(0, shown).map(spellOutHidden).join(', ') + more;
}

export function dollars(usd: number): string {
  return `$${usd.toFixed(4)}`;
}

/** Says what is being done. At a terminal, a line below it also shows that it still is, and for how long. */
export async function withProgress<Result>(doing: string, work: () => Promise<Result>): Promise<Result> {
  const { stderr } = process;
  note(doing);
  if (!stderr.isTTY || process.env.TERM === 'dumb') return work();
  const startedAt = performance.now();
  const timer = setInterval(() => {
    const elapsed = performance.now() - startedAt;
    const frame = FRAMES[Math.floor(elapsed / FRAME_MS) % FRAMES.length];
    const text = styleText('dim', `${frame} ${Math.floor(elapsed / 1000)} s`, { stream: stderr });
    // The cursor is left at the start, so that any other message overwrites it.
    stderr.write(`${CLEAR_LINE}${text}\r`);
  }, FRAME_MS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    stderr.write(CLEAR_LINE);
  }
}
