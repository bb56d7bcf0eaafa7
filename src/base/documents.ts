import { parse, TomlError } from 'smol-toml';
import { type ErrorCode, TollgateError } from './errors.ts';
import { isJsonObject, readJson } from './json.ts';
import type { Limits } from './limits.ts';

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Mistakes that come from pasting out of a web page, a chat or a word processor. The parser explains them badly. */
const TOML_MISTAKES: [RegExp, string][] = [
  [/\r./, 'its lines end in a bare carriage return. Save the file with LF or CRLF line endings.'],
  [/^\s*```/, 'it is a Markdown code fence. Delete the ``` lines.'],
  [/[\u00a0\u200b]/, 'it has a non-breaking or invisible space. Type its spaces again.'],
  [/[“”‘’]/, 'it has curly quotes. Use straight ones.'],
  [
    /^[^#"']*=\s*(0\d+|\d{16,}|\d+(\.\d+){2,})\s*(#.*)?$/,
    'TOML has no such number. Put the value in quotes.',
  ],
];

export function parseToml(bytes: Uint8Array): unknown {
  // The parser keeps CRLF in a multi-line string, and a shell takes the CR for part of a word.
  const text = decode(bytes, 'invalid_toml').replaceAll('\r\n', '\n');
  try {
    return parseKeepingEnvText(text, parse, BARE_VALUES.toml);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const line = text.split('\n')[error.line - 1] ?? '';
    // Only the message's first line: the rest quotes the file, where someone may have pasted a secret.
    const cause = error.message.split('\n')[0]?.replace('Invalid TOML document: ', '');
    const problem =
      TOML_MISTAKES.find(([mistake]) => mistake.test(line))?.[1] ??
      `${cause}. Check that text is in quotes, that brackets close, and that no key is set twice.`;
    throw new TollgateError(
      'invalid_toml',
      `line ${error.line}, column ${error.column} is not valid TOML: ${problem}`,
    );
  }
}

/** With `hasVariables`, the numbers in a table called `env` keep their spelling, as they do in TOML. */
export function parseJson(bytes: Uint8Array, limits: Limits, hasVariables = false): unknown {
  const text = decode(bytes, 'invalid_json');
  checkShape(bytes, limits);
  try {
    return hasVariables ? parseKeepingEnvText(text, readJson, BARE_VALUES.json) : readJson(text);
  } catch (error) {
    // The parser's own message quotes the input, which may hold a secret.
    const place = /line \d+ column \d+/.exec(String(error))?.[0];
    throw new TollgateError(
      'invalid_json',
      `The body is not valid JSON${place ? ` at ${place}` : ''}. Check its quotes, commas and brackets.`,
    );
  }
}

function decode(bytes: Uint8Array, code: ErrorCode): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new TollgateError(code, 'The text is not UTF-8. Save it again with UTF-8 as its encoding.');
  }
}

// A variable is text, so `PYTHON_VERSION = 3.10` must give 3.10, where a parser gives the number 3.1.
// The parsers keep no spelling, so the document is read a second time with its bare values in quotes.

const STRING = String.raw`"[^"\\]*(?:\\[^][^"\\]*)*"`;
const TOML_STRINGS = String.raw`"""(?:[^\\]|\\[^])*?"{3,5}|'''[^]*?'{3,5}|${STRING}|'[^']*'`;

/** Each pattern skips strings and comments, and captures a bare number or date and the text before it. */
const BARE_VALUES = {
  toml: new RegExp(
    String.raw`${TOML_STRINGS}|#.*|(=[ \t]*)([+-]?(?:\d[\w.:+-]*(?: \d[\w.:+-]*)?|inf|nan))`,
    'g',
  ),
  json: new RegExp(String.raw`${STRING}|(:\s*)(-?\d[\w.+-]*)`, 'g'),
};

/** Parses `text`. In each table called `env`, a value that would not print as it was typed becomes that text. */
function parseKeepingEnvText(text: string, parse: (text: string) => unknown, bare: RegExp): unknown {
  const document = parse(text);
  if (!text.includes('env')) return document;
  const quoted = text.replace(bare, (all, before, value) => (value ? `${before}"${value}"` : all));
  restoreSpelling(document, parse(quoted), false);
  return document;
}

function restoreSpelling(table: unknown, typed: unknown, isEnv: boolean): void {
  if (!isJsonObject(table) || !isJsonObject(typed)) return;
  for (const [key, value] of Object.entries(table)) {
    const spelling = typed[key];
    if (typeof spelling !== 'string') restoreSpelling(value, spelling, key === 'env');
    else if (isEnv && !(Number.isFinite(value) && String(value) === spelling)) table[key] = spelling;
  }
}

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');

interface Shape {
  depth: number;
  values: number;
}

/** Measures JSON without parsing it, and stops as soon as the depth or the number of values passes its maximum. */
export class ShapeCounter implements Shape {
  depth = 0;
  values = 1;
  containers = 0;
  readonly #max: Shape;
  #inString = false;
  /** 1 if the last slice ended in a backslash. */
  #escaped = 0;

  constructor(max: Shape) {
    this.#max = max;
  }

  /** Takes the next slice. Returns false once a maximum is passed. */
  measure(json: Uint8Array): boolean {
    const max = this.#max;
    let { depth, values, containers } = this;
    let inString = this.#inString;
    let at = this.#escaped;
    for (; at < json.length && depth <= max.depth && values <= max.values; at++) {
      const byte = json[at];
      if (byte === QUOTE) inString = !inString;
      else if (inString) at += byte === BACKSLASH ? 1 : 0;
      else if (byte === COMMA) values++;
      else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) depth--;
      else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
        depth++;
        values++;
        containers++;
      }
    }
    Object.assign(this, { depth, values, containers });
    [this.#inString, this.#escaped] = [inString, at - json.length];
    return depth <= max.depth && values <= max.values;
  }
}

/** Runs before the parser, because a two-byte value costs hundreds of times that to build and validate. */
function checkShape(json: Uint8Array, { json_depth, json_values }: Limits): void {
  const shape = new ShapeCounter({ depth: json_depth, values: json_values });
  if (shape.measure(json)) return;
  if (shape.depth > json_depth) {
    const message = `The JSON nests deeper than ${json_depth} levels. Flatten it, or have the operator raise limits.json_depth.`;
    throw new TollgateError('nesting_too_deep', message);
  }
  const message = `The JSON has more than ${json_values} values. Split it, or have the operator raise limits.json_values.`;
  throw new TollgateError('request_too_large', message);
}
