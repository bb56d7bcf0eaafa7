import { stripVTControlCharacters, styleText } from 'node:util';
import { spellOutHidden } from '../base/hidden-characters.ts';

const MAX_NAMES = 10;
const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 120;
const CLEAR_LINE = '\r\u001b[K';

type Style = Parameters<typeof styleText>[0];

/** Text from an agent or an app must not be able to move the cursor, set the clipboard or reorder a line. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, '');
}

/** Colours only where the terminal wants it. */
export function styled(style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  return styleText(style, plain(text), { stream });
}

export function print(line = ''): void {
  process.stdout.write(`${line}\n`);
}

/** Writes to standard error, which keeps a remark out of the command's piped result. */
export function note(text: string): void {
  process.stderr.write(`${styled('dim', text, process.stderr)}\n`);
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** The first few names, and how many more there are. */
export function someOf(names: string[]): string {
  const more = names.length > MAX_NAMES ? ` and ${(names.length - MAX_NAMES).toLocaleString('en')} more` : '';
  return names.slice(0, MAX_NAMES).map(spellOutHidden).join(', ') + more;
}

export function dollars(usd: number): string {
  return `$${usd.toFixed(4)}`;
}

/** Prints `label`. At a terminal, a spinner and the elapsed time follow until `work` ends. */
export async function withProgress<Result>(label: string, work: () => Promise<Result>): Promise<Result> {
  const { stderr } = process;
  note(label);
  if (!stderr.isTTY || process.env.TERM === 'dumb') return work();
  const startedAt = performance.now();
  const timer = setInterval(() => {
    const elapsed = performance.now() - startedAt;
    const frame = FRAMES[Math.floor(elapsed / FRAME_MS) % FRAMES.length];
    const text = styled('dim', `${frame} ${Math.floor(elapsed / 1000)} s`, stderr);
    // The cursor returns to the start of the line, so that any other message overwrites the spinner.
    stderr.write(`${CLEAR_LINE}${text}\r`);
  }, FRAME_MS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    stderr.write(CLEAR_LINE);
  }
}

export function shellQuoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
