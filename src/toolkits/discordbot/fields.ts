import type { z } from 'zod';
import { text } from '../builder/fields.ts';

export const USER = { id: String, username: String, global_name: String, bot: Boolean };
export const CHANNEL = { id: String, name: String, type: Number, topic: String, parent_id: String };

/** Text only: Discord's ids are too large for a JSON number. */
export function snowflake(of: string): z.ZodString {
  return text(`The id of the ${of}, as text.`);
}
