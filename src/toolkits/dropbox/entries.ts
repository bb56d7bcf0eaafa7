import { z } from 'zod';
import { flag } from '../builder/fields.ts';

export const ENTRY = {
  '.tag': String,
  id: String,
  name: String,
  path_display: String,
  size: Number,
  server_modified: String,
};

/** Dropbox wants a slash at the start and none at the end, and calls the root "". */
export function dropboxPath(description: string): z.ZodType<string, string> {
  return z
    .string()
    .transform((path) =>
      /^(id|rev|ns):/.test(path)
        ? path
        : path
            .split('/')
            .filter(Boolean)
            .map((name) => `/${name}`)
            .join(''),
    )
    .describe(description);
}

export function autorename(): z.ZodOptional<z.ZodBoolean> {
  return flag('If the name is taken, choose another instead of failing.').optional();
}
