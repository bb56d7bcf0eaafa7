import { z } from 'zod';

const optionalText = z.string().optional();

export const messageSchema = z.looseObject({
  ts: optionalText.describe("The message's id within its channel."),
  user: z.string().nullish(),
  text: optionalText,
  thread_ts: optionalText.describe('The ts of the message that starts its thread.'),
  reply_count: z.int().optional(),
});

export const channelSchema = z.looseObject({
  id: z.string(),
  name: optionalText,
  is_private: z.boolean().optional(),
  is_archived: z.boolean().optional(),
  is_member: z.boolean().optional(),
});

export const profileSchema = z.looseObject({
  real_name: optionalText,
  display_name: optionalText,
  email: optionalText,
  status_text: optionalText,
});

export const userSchema = z.looseObject({
  id: z.string(),
  name: z.string(),
  tz: z.string().nullish(),
  profile: profileSchema,
});

export const fileSchema = z.looseObject({
  id: z.string(),
  name: optionalText,
  title: optionalText,
  mimetype: optionalText,
  size: z.int().optional(),
  permalink: optionalText,
});

export function replySchema(fields: z.ZodRawShape = {}): z.ZodObject {
  return z.looseObject({ ok: z.boolean(), ...fields });
}

/** The fields of a reply that has one page of a list under `key`. */
export function pageFields(key: string, item: z.ZodType): z.ZodRawShape {
  const next_cursor = optionalText.describe('Empty or absent on the last page.');
  return { [key]: z.array(item), response_metadata: z.looseObject({ next_cursor }).optional() };
}
