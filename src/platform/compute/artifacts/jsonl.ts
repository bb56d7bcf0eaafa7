import { TollgateError } from '../../../base/errors.ts';
import { readJson } from '../../../base/json.ts';
import { type Limits, tooLarge } from '../../../base/limits.ts';

const NEWLINE = 0x0a;
const utf8 = new TextDecoder('utf-8', { fatal: true });

/** What tends to be in a line that does not parse, and the fix. */
const COMMON_MISTAKES: [RegExp, string][] = [
  [/\0/, 'The file seems to be UTF-16. Save it again with UTF-8 as its encoding.'],
  [/\r/, 'Its lines end in a bare carriage return. Save the file with LF or CRLF line endings.'],
  [/^```/, 'It is a Markdown code fence. Delete the ``` lines.'],
  [/^\[|^\{$/, "This looks like JSON, not JSONL. Put each object on a line of its own, as jq -c '.[]' does."],
  [/\},$/, 'Remove the comma at its end.'],
  [/^\{\s*['“]/, 'Use straight double quotes around keys and text.'],
  [/[:,[]\s*-?(NaN|Infinity)\s*[,}\]]/, 'JSON has no NaN or Infinity. Write null instead.'],
  [/^[^{]/, 'Each line must be one JSON object, such as {"prompt": "..."}.'],
];

/** Checks JSONL as it streams past, and leaves one object on each line: no BOM, no CR and no blank lines. */
export class JsonlReader {
  rows = 0;
  bytes = 0;
  #lines = 0;
  readonly #limits: Limits;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  async *clean(file: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): AsyncGenerator<string> {
    let line: Uint8Array[] = [];
    let lineBytes = 0;
    for await (const chunk of file) {
      let text = '';
      for (let start = 0; start < chunk.length; ) {
        const end = chunk.indexOf(NEWLINE, start) + 1 || chunk.length;
        line.push(chunk.subarray(start, end));
        lineBytes += end - start;
        start = end;
        if (lineBytes > this.#limits.request_bytes) {
          throw tooLarge(`Line ${this.#lines + 1}, which must be one row,`, this.#limits, 'request_bytes');
        }
        if (chunk[end - 1] !== NEWLINE) continue;
        text += this.#row(line);
        line = [];
        lineBytes = 0;
      }
      yield text;
    }
    yield this.#row(line);
    if (this.rows === 0) throw invalid('The dataset has no rows. Put one JSON object on each line.');
  }

  #row(pieces: Uint8Array[]): string {
    const text = check(Buffer.concat(pieces), ++this.#lines);
    if (!text) return '';
    this.rows++;
    this.bytes += Buffer.byteLength(text) + 1;
    return `${text}\n`;
  }
}

/** Returns the line as it was written, so that no number loses digits. */
function check(bytes: Uint8Array, number: number): string {
  let text: string;
  try {
    text = utf8.decode(bytes).trim();
  } catch {
    throw invalid(
      `In the dataset, line ${number} is not UTF-8 text. Save the file again as UTF-8, uncompressed.`,
    );
  }
  if (text === '' || isObject(text)) return text.replaceAll('\r', ' ');
  const fix =
    COMMON_MISTAKES.find(([mistake]) => mistake.test(text))?.[1] ?? 'Check its quotes, commas and brackets.';
  throw invalid(`In the dataset, line ${number} is not a JSON object. ${fix}`);
}

function isObject(text: string): boolean {
  try {
    readJson(text);
    return text.startsWith('{');
  } catch {
    return false;
  }
}

function invalid(message: string): TollgateError {
  return new TollgateError('invalid_dataset', message, { param: 'file' });
}
