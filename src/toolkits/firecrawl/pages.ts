import { z } from 'zod';
import { AppRefusal, type AppReply } from '../../engine/toolkit/app.ts';
import { lazily } from '../../engine/toolkit/schema.ts';
import type { ToolData } from '../../engine/toolkit/tool.ts';
import { flag, integer, optional, texts } from '../builder/fields.ts';

export const PAGE = {
  markdown: String,
  html: String,
  rawHtml: String,
  links: [String],
  summary: String,
  screenshot: String,
  json: Object,
  warning: String,
  metadata: { title: String, sourceURL: String, statusCode: Number, error: String },
};

export const scrapeOptions = lazily(() =>
  optional({
    formats: z
      .array(z.enum(['markdown', 'html', 'rawHtml', 'links', 'screenshot', 'json', 'summary']))
      .describe('Default: markdown.'),
    onlyMainContent: flag('Leave out menus, headers and footers. Default: true.'),
    includeTags: texts('Keep only what these CSS selectors match.'),
    excludeTags: texts('Drop what these CSS selectors match.'),
    waitFor: integer('Milliseconds to let the page load.', 0),
    timeout: integer('Milliseconds before giving up.'),
    maxAge: integer('Accept a stored copy up to this many milliseconds old. 0 fetches it again.', 0),
  }),
);

/** Some failures come with a 200. The toolkit's `failureIn` is not used, as it would override a real 401 or 429. */
export function refuseIfFailed(data: ToolData, reply: AppReply): ToolData {
  if (data.success !== false) return data;
  throw new AppRefusal(`Firecrawl failed: ${data.error ?? data.code ?? 'it gave no reason.'}`, reply);
}
