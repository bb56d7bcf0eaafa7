import { z } from 'zod';

export const addressSchema = z
  .string()
  .trim()
  .max(2000)
  .refine(
    (text) => /^https?:\/\/[^@/?#]+([/?#]|$)/i.test(text) && URL.canParse(text),
    'must be a URL that starts with https:// or http://, with no password in it.',
  );
