import type { AppReply } from '../../engine/toolkit/app.ts';
import { lazily } from '../../engine/toolkit/schema.ts';
import type { ToolData } from '../../engine/toolkit/tool.ts';
import { id, text } from '../builder/fields.ts';

export const inOrganization = lazily(() => ({
  organization_id_or_slug: id("The organization's slug, as in its address."),
}));

export const cursor = lazily(() => text("The last result's next_cursor."));

/** Sentry always links to a next page, and says beside the link whether it has any results. */
export function withNextCursor(data: ToolData, { headers }: AppReply): ToolData {
  const [, next = null] = /rel="next"; results="true"; cursor="([^"]+)"/.exec(String(headers.link)) ?? [];
  return { ...data, next_cursor: next };
}
