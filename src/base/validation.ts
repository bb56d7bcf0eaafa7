import { z } from 'zod';
import { type ErrorCode, TollgateError } from './errors.ts';
import { ExactNumber } from './json.ts';
import { didYouMean, resembles } from './nearest.ts';
import { checkKeepingDigits, checkWithNearest } from './number-checks.ts';

type Issue = z.core.$ZodIssue;

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  tuple: 'a list',
  object: 'a table of keys and values',
  record: 'a table of keys and values',
};

/**
 * Parses `value`, or throws one message: the place, then the cause and the fix. A schema's own messages are
 * written to follow the place, as in "must be at most 50". Values are never quoted, since one may be a secret.
 */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  code: ErrorCode = 'invalid_request',
): z.output<Schema> {
  return dataOf(checkWithNearest(schema, value, { error: (issue) => describe(issue, schema) }), code);
}

/** The same for the arguments of an app's tool or trigger, whose numbers keep their digits and may come as text. */
export function validateArguments<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
): z.output<Schema> {
  const result = checkKeepingDigits(schema, value, { error: (issue) => describe(issue) });
  return dataOf(result, 'invalid_arguments');
}

function dataOf<Data>(result: z.ZodSafeParseResult<Data>, code: ErrorCode): Data {
  if (result.success) return result.data;

  const issue = mostUseful(result.error.issues);
  const path = issue.code === 'unrecognized_keys' ? [...issue.path, issue.keys[0] ?? ''] : issue.path;
  const param = z.core.toDotPath(path).slice(0, 200);
  const isUnsupported = issue.code === 'custom' && issue.params?.unsupported === true;
  const message = `${param || 'The input'} ${issue.message}`;
  throw new TollgateError(isUnsupported ? 'unsupported_setting' : code, message, {
    param: param || undefined,
  });
}

/** A setting that this version cannot honour. Any value but the `harmless` ones is refused, never ignored. */
export function unsupported(fix: string, ...harmless: unknown[]): z.ZodOptional<z.ZodUnknown> {
  return z
    .unknown()
    .refine((value) => harmless.includes(value), {
      error: `is not supported by this version of Tollgate. ${fix}`,
      params: { unsupported: true },
    })
    .optional();
}

/** Picks the issue to report. A mistyped key also shows up as a missing key, and the typo is more useful. */
function mostUseful(issues: Issue[]): Issue {
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? (issues[0] as Issue);
  if (issue.code === 'invalid_key') return { ...mostUseful(issue.issues), path: issue.path };
  if (issue.code !== 'invalid_union') return issue;
  const attempted = issue.errors.find((branch) =>
    branch.some(({ code, path }) => code !== 'invalid_type' || path.length > 0),
  );
  if (!attempted) return issue;
  const inner = mostUseful(attempted);
  return { ...inner, path: [...issue.path, ...inner.path] };
}

function fieldsOf(schema: unknown): Record<string, unknown> {
  if (schema instanceof z.ZodObject) return schema.shape;
  return schema instanceof z.ZodType && 'innerType' in schema.def ? fieldsOf(schema.def.innerType) : {};
}

function keysOf(schema: unknown): string[] {
  return Object.keys(fieldsOf(schema));
}

/** `root` is the whole schema, for a value that may have been written in TOML. */
function describe(issue: z.core.$ZodRawIssue, root?: z.ZodType): string {
  switch (issue.code) {
    case 'unrecognized_keys': {
      const [key = ''] = issue.keys;
      // This happens when a line is added at the end of a TOML file.
      if (keysOf(root).includes(key)) {
        return 'belongs at the top level. In TOML, move it above the first [table].';
      }
      const known = keysOf(issue.inst);
      const table = root && known.find((name) => keysOf(fieldsOf(issue.inst)[name]).includes(key));
      if (table) return `belongs under [${z.core.toDotPath([...(issue.path ?? []), table])}]. Move it there.`;
      if (root && known.length > 1 && !known.some((name) => resembles(key, name))) {
        return `is not a known key. The keys here are: ${known.join(', ')}.`;
      }
      return `is not a known key.${didYouMean(key, known) || ' Remove it.'}`;
    }
    case 'invalid_type':
      if (issue.expected === 'number' && issue.input instanceof ExactNumber) return 'has too many digits.';
      return issue.input === undefined
        ? 'is missing. Add it.'
        : `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}.${quotingHint(issue.expected, issue.input)}`;
    case 'invalid_value': {
      const choices = issue.values.map(String);
      const hint =
        typeof issue.input === 'string' && choices.length > 1 ? didYouMean(issue.input, choices) : '';
      return `must be one of: ${choices.join(', ')}.${hint}`;
    }
    case 'too_small':
      if (issue.origin !== 'number' && issue.minimum === 1) return 'must not be empty.';
      return `must be ${issue.inclusive ? 'at least' : 'more than'} ${amount(issue.minimum, issue.origin)}.`;
    case 'too_big':
      return `must be at most ${amount(issue.maximum, issue.origin)}.`;
    case 'invalid_format':
      return `must be a valid ${issue.format}.`;
    default:
      return issue.input === undefined
        ? 'is missing. Add it.'
        : 'does not have a form that is accepted here.';
  }
}

function quotingHint(expected: string, input: unknown): string {
  const isBare = typeof input === 'number' || typeof input === 'boolean' || input instanceof Date;
  return expected === 'string' && isBare ? ' Put it in quotes.' : '';
}

function amount(bound: number | bigint, origin: string): string {
  return `${bound}${{ string: ' characters', array: ' items' }[origin] ?? ''}`;
}
