import type { GlobalOptions } from '../connection.ts';
import { print } from '../terminal.ts';

export interface OutputOptions extends GlobalOptions {
  json?: boolean;
}

/** JSON leaves some characters that steer a terminal as they are. Escaped, they mean the same to a program. */
export function printJson(value: unknown): void {
  const escaped = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  print(JSON.stringify(value, null, 2).replace(/[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g, escaped));
}

/** For a cell of a table. */
export function clipped(text: string, width: number): string {
  const line = text.replace(/\s+/g, ' ');
  return line.length <= width ? line : `${line.slice(0, width - 1).toWellFormed()}…`;
}
