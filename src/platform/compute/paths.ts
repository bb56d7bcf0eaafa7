import { z } from 'zod';

/** A path that stays inside the folder that it is joined to. */
export function innerPath(help: string): z.ZodString {
  return z
    .string()
    .max(1000)
    .refine(
      (path) =>
        path
          .replace(/^\.\//, '')
          .split('/')
          .every((name) => /^(?!\.\.?$)[^\0]+$/.test(name) && Buffer.byteLength(name) <= 255),
      help,
    );
}
