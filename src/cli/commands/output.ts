import { jsonEscape } from '../../base/hidden-characters.ts';
import type { Tollgate } from '../../client/index.ts';
import { type GlobalOptions, withClient } from '../connection.ts';
import { note, plain, print, styled } from '../terminal.ts';

export interface OutputOptions extends GlobalOptions {
  json?: boolean;
}

export interface ListOptions extends OutputOptions {
  limit?: number;
}

/** JSON.stringify leaves some terminal control characters unescaped. Escaping them does not change the value. */
export function printJson(value: unknown, indent = 2): void {
  print(
    JSON.stringify(value, null, indent).replace(/[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g, jsonEscape),
  );
}

/** Asks the server, and prints the reply as JSON or through `show`, which may return a sentence to print. */
export async function report<Reply>(
  options: OutputOptions,
  ask: (client: Tollgate, isOwnServer: boolean) => Promise<Reply>,
  show: (reply: Reply) => unknown,
): Promise<void> {
  const reply = await withClient(options, ask);
  if (options.json) return printJson(reply);
  const sentence = show(reply);
  if (typeof sentence === 'string') print(plain(sentence));
}

/** Like `report`, for a result that the caller already has. */
export function printResult({ json }: OutputOptions, result: unknown, sentence: string): void {
  if (json) printJson(result);
  else print(plain(sentence));
}

/** From a heading to the cell under it. */
export type Columns<Item> = Record<string, (item: Item) => string | number | null | undefined>;

/** A PERSON column is left out if it would be empty, as it always is for one person on a laptop. */
export function printList<Item>(items: Item[], all: Columns<Item>, ifEmpty: string): void {
  if (items.length === 0) {
    note(ifEmpty);
    return;
  }
  const { PERSON: personOf, ...others } = all;
  const columns = personOf && items.some(personOf) ? all : others;
  const headings = Object.keys(columns);
  const rows = items.map((item) => Object.values(columns).map((cell) => String(cell(item) ?? '')));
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

export function reportList<Item>(
  options: OutputOptions,
  ask: (client: Tollgate) => Promise<Item[]>,
  columns: Columns<Item>,
  ifEmpty: string,
): Promise<void> {
  return report(options, ask, (items) => printList(items, columns, ifEmpty));
}

/** Prints each fact after its label, and skips facts with no value. */
export function printFacts(facts: Record<string, string | string[] | false | null | undefined>): void {
  const texts = Object.entries(facts).map(
    ([label, value]) => [label, [value || []].flat().join('\n')] as const,
  );
  const known = texts.filter(([, text]) => text);
  const width = Math.max(...known.map(([label]) => label.length)) + 2;
  for (const [label, text] of known)
    print(plain(label.padEnd(width) + text.replaceAll('\n', `\n${' '.repeat(width)}`)));
}

/** Shortens text to one line, for a cell of a table. */
export function clipped(text: string, width: number): string {
  const line = text.replace(/\s+/g, ' ');
  return line.length <= width ? line : `${line.slice(0, width - 1).toWellFormed()}…`;
}
