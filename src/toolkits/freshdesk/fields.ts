import type { z } from 'zod';
import type { AppReply } from '../../engine/toolkit/app.ts';
import { lazily } from '../../engine/toolkit/schema.ts';
import type { ToolData } from '../../engine/toolkit/tool.ts';
import { id, integer, optional, pageSize, text } from '../builder/fields.ts';
import { numberOf } from '../builder/replies.ts';

export const inTicket = lazily(() => ({ ticket_id: id("The ticket's number.") }));

export const paging = lazily(() =>
  optional({ page: integer("The last result's next_page."), per_page: pageSize(100) }),
);

export const searchPage = lazily(() => integer('The page of 30 results.', 1, 10).optional());

/** The link header is there only when a next page is. */
export function withNextPage(data: ToolData, { headers }: AppReply): ToolData {
  return { ...data, next_page: numberOf(/<([^>]+)>/.exec(String(headers.link))?.[1], 'page') };
}

/** Freshdesk wants a search inside double quotes, which callers may or may not have written. */
export function searchQuery(example: string): z.ZodType<string, string> {
  return text(`Conditions on fields, not free text, such as: ${example}`).transform(
    (query) => `"${query.trim().replace(/^"(.*)"$/s, '$1')}"`,
  );
}

export const ATTACHMENTS = [{ name: String, size: Number, attachment_url: String }];
