import { z } from 'zod';
import { isJsonObject } from '../../base/json.ts';
import { ADMINS, type HttpMethod, route } from '../../tenancy/route.ts';

// What Composio's routes share.

/** Composio's API acts for any user of the workspace, so it takes an admin's key. Only the catalog is open to people. */
export function adminRoute<
  Method extends HttpMethod,
  Path extends string,
  Query extends z.ZodObject | undefined = undefined,
  Body extends z.ZodType | undefined = undefined,
  Reply = never,
>(
  declaration: Omit<Parameters<typeof route<Method, Path, Query, Body, Reply>>[0], 'keys'>,
): ReturnType<typeof route<Method, Path, Query, Body, Reply>> {
  return route({ ...declaration, keys: ADMINS });
}

export const jsonObject = z.record(z.string(), z.unknown());

export const userId = z.string().min(1).max(256);

/** A list in a query: its values joined by commas. */
export const listParam = z
  .string()
  .transform((text) =>
    text
      .split(',')
      .map((each) => each.trim())
      .filter(Boolean),
  )
  .optional();

export const flagParam = z.stringbool().optional();

/** Composio's Python client sends null for much that it leaves unset. */
export function withoutNulls(value: unknown, depth = 2): unknown {
  if (depth === 0 || !isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, field]) =>
      field === null || field === undefined ? [] : [[key, withoutNulls(field, depth - 1)]],
    ),
  );
}

export function nullsAllowed<Schema extends z.ZodType>(
  schema: Schema,
  depth?: number,
): z.ZodType<z.output<Schema>, z.input<Schema>> {
  return z.preprocess((body: z.input<Schema>) => withoutNulls(body, depth), schema);
}
