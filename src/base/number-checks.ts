// Zod knows only JavaScript's numbers. Where it refuses an ExactNumber, it is shown a stand-in instead.
import type { z } from 'zod';
import { copyJson, ExactNumber, isNumberText, numberFrom } from './json.ts';

type Path = PropertyKey[];
type Result<Schema extends z.ZodType> = z.ZodSafeParseResult<z.output<Schema>>;
type Params = z.core.ParseContext<z.core.$ZodIssue>;

/** A value that was refused where the schema takes a number. */
interface Refused {
  path: Path;
  given: unknown;
  takesText: boolean;
}

/** For numbers that Tollgate itself computes with, such as a budget. A long number is rounded. */
export function checkWithNearest<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  params?: Params,
): Result<Schema> {
  const result = schema.safeParse(value, params);
  const long = refusedNumbers(result, value).filter(({ given }) => given instanceof ExactNumber);
  if (long.length === 0) return result;
  return schema.safeParse(
    replaced(value, long, ({ given }) => Number(given)),
    params,
  );
}

/**
 * For numbers that go to an app or come from one. A long number stays an ExactNumber in the result, or becomes text
 * if the schema takes text too. A number that is given as text counts as that number.
 */
export function checkKeepingDigits<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  params?: Params,
): Result<Schema> {
  const first = schema.safeParse(value, params);
  const numbers = refusedNumbers(first, value).flatMap((refused) => {
    const { given, takesText } = refused;
    if (given instanceof ExactNumber) return { ...refused, given: takesText ? given.digits : given };
    const isSpelt = typeof given === 'string' && !takesText && isNumberText(given);
    return isSpelt ? { ...refused, given: numberFrom(given) } : [];
  });
  if (numbers.length === 0) return first;

  const result = schema.safeParse(
    replaced(value, numbers, ({ given }) => standInFor(given)),
    params,
  );
  if (!result.success) return result;
  for (const { path, given } of numbers) {
    if (!(given instanceof ExactNumber)) continue;
    if (valueAt(result.data, path) === standInFor(given)) put(result, ['data', ...path], given);
    // The schema transformed the stand-in. If the stand-in was clamped, as an id's is, the result would be wrong.
    else if (standInFor(given) !== Number(given)) return first;
  }
  return result;
}

/** The nearest safe number, so that a long integer passes as an integer, and passes any minimum in the schema. */
function standInFor(given: unknown): unknown {
  if (!(given instanceof ExactNumber)) return given;
  return Math.max(Number.MIN_SAFE_INTEGER, Math.min(Number(given), Number.MAX_SAFE_INTEGER));
}

function refusedNumbers({ error }: z.ZodSafeParseResult<unknown>, value: unknown): Refused[] {
  const byPlace = Map.groupBy(typeIssues(error?.issues ?? [], []), ({ path }) => JSON.stringify(path));
  return Array.from(byPlace.values()).flatMap((issues) => {
    const types = issues.map(({ expected }) => expected);
    const path = issues[0]?.path ?? [];
    if (!types.includes('number')) return [];
    return { path, given: valueAt(value, path), takesText: types.includes('string') };
  });
}

/** Includes the issues of each branch of a union. Paths start at the root. */
function typeIssues(issues: z.core.$ZodIssue[], above: Path): { path: Path; expected: string }[] {
  return issues.flatMap((issue) => {
    const path = [...above, ...issue.path];
    if (issue.code === 'invalid_union') return typeIssues(issue.errors.flat(), path);
    return issue.code === 'invalid_type' ? { path, expected: issue.expected } : [];
  });
}

function replaced(value: unknown, places: Refused[], standIn: (place: Refused) => unknown): unknown {
  const holder = { copy: copyJson(value) };
  for (const place of places) put(holder, ['copy', ...place.path], standIn(place));
  return holder.copy;
}

function valueAt(value: unknown, path: Path): unknown {
  return path.reduce((outer, key) => Object(outer)[key], value);
}

function put(root: object, path: Path, value: unknown): void {
  Object(valueAt(root, path.slice(0, -1)))[path.at(-1) as PropertyKey] = value;
}
