import { z } from 'zod';

export const MAX_PATH_CHARS = 1000;

/** A path that stays inside the folder that it is joined to. */
export function innerPath(help: string): z.ZodString {
  return z
    .string()
    .max(MAX_PATH_CHARS)
    .refine(
      (path) =>
        path
          .replace(/^\.\//, '')
          .split('/')
          .every((name) => /^(?!\.\.?$)[^\0]+$/.test(name) && Buffer.byteLength(name) <= 255),
      help,
    );
}
