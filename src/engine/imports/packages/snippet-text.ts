import { type ParseError, parse, printParseErrorCode, visit } from 'jsonc-parser';
import { invalidField } from '../../../base/errors.ts';

const MAX_DEPTH = 20;
const FENCE = /^\s*```.*$/gm;
/** What a word processor or a web page makes of quotes and spaces. */
const TYPESET: [RegExp, string][] = [
  [/[\u201c-\u201f]/g, '"'],
  [/[\u00a0\u2007\u202f]/g, ' '],
  [/[\u200b\ufeff]/g, ''],
];

/** Reads a snippet as people paste it: with comments, trailing commas, a code fence, or no outer braces. */
export function parseSnippet(pasted: string): unknown {
  const text = pasted.replace(/^\ufeff/, '').replace(FENCE, '');
  // The text as it is goes first, since a curly quote may be part of a value.
  const first = attempt(text);
  if (!first.error) return first.value;
  const { value, error } = attempt(TYPESET.reduce((sofar, [odd, plain]) => sofar.replace(odd, plain), text));
  if (!error) return value;
  // Only the place is named, since the text may hold a key.
  throw invalidField(
    'mcp_servers',
    `is not JSON: ${error}. Paste the whole snippet, with its braces and double quotes.`,
  );
}

function attempt(text: string): { value: unknown; error: string | undefined } {
  const lacksBraces = /^\s*(\/\/.*\n\s*)*"/.test(text);
  const whole = lacksBraces ? `{${text}\n}` : text;
  checkShape(whole);
  const errors: ParseError[] = [];
  const value = parse(whole, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (!first) return { value, error: undefined };
  const cause = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  return { value, error: `${cause} on line ${whole.slice(0, first.offset).split('\n').length}` };
}

/** The parser would recurse without end, and keep only the last of two fields with one name. */
function checkShape(text: string): void {
  const open: Set<string>[] = [];
  function begin(): void {
    if (open.push(new Set()) > MAX_DEPTH)
      throw invalidField('mcp_servers', 'is nested too deeply to be a snippet.');
  }
  const end = (): void => void open.pop();
  visit(text, {
    onObjectBegin: begin,
    onArrayBegin: begin,
    onObjectEnd: end,
    onArrayEnd: end,
    onObjectProperty(name, _offset, _length, line) {
      if (open.at(-1)?.has(name))
        throw invalidField(
          'mcp_servers',
          `repeats the name of a field on line ${line + 1}. Keep one of the two.`,
        );
      open.at(-1)?.add(name);
    },
  });
}
