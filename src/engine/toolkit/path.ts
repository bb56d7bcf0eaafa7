import { z } from 'zod';

const isSafe = (segment: string): boolean => !['', '.', '..'].includes(segment) && segment.isWellFormed();

/** An argument that goes into a URL as one segment. Encoding leaves dots alone, so those are refused. */
export const pathSegment = z.string().refine(isSafe, 'must be a name; it cannot be empty, "." or "..".');

/** An argument whose slashes are meant, such as a file's path. Pass it to `path` as `value.split('/')`. */
export const pathSegments = z
  .string()
  .refine(
    (value) => value.split('/').every(isSafe),
    'must be a relative path such as "src/main.ts", with no empty, "." or ".." part.',
  );

/** A template tag for URL paths: each value stays within its own segment, and a list becomes several. */
export function path(literals: TemplateStringsArray, ...values: (string | number | string[])[]): string {
  const encoded = values.map((value) => [value].flat().map(encodeSegment).join('/'));
  return String.raw({ raw: literals }, ...encoded);
}

function encodeSegment(value: string | number): string {
  if (!isSafe(String(value))) {
    throw new Error('A path value was not declared with pathSegment or pathSegments');
  }
  return encodeURIComponent(value);
}
