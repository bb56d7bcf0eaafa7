import { type App, type AppRequest, pathOf } from '../../../engine/toolkit/app.ts';
import { type Authorship, textsIn, type Version } from '../../../engine/toolkit/authorship.ts';
import type { Item } from '../api.ts';
import { getBlock } from '../api.ts';
import { SETTLED_MS } from './window.ts';

const MAX_DEPTH = 20;

/** The name includes the editor, since a person's edit and Tollgate's in the same minute have the same time. */
export function versionOf({ id, last_edited_time, last_edited_by }: Item): Version {
  return {
    thing: id,
    name: `${id}:${last_edited_time}:${Object(last_edited_by).id}`,
    at: Date.parse(last_edited_time),
  };
}

/** The version of the page with this id. For a block's id, the version of the page that holds the block. */
async function pageVersion(app: App, start: string): Promise<Version[]> {
  let id: string | undefined = start;
  for (let depth = 0; id && depth < MAX_DEPTH; depth++) {
    const block: Item = await getBlock(app, id);
    if (block.type === 'child_page' || block.object === 'page') return [versionOf(block)];
    id = Object(block.parent).page_id ?? Object(block.parent).block_id;
  }
  return [];
}

/** Includes the parent page, since Notion counts creating or moving a page as an edit of its new parent. */
async function versionsTouchedBy(request: AppRequest, app: App, knownId?: string): Promise<Version[]> {
  const [, kind, id] = /\/v1\/(pages|blocks|databases)(?:\/([^/]+))?/.exec(pathOf(request)) ?? [];
  const ids = kind ? [kind !== 'databases' && id, Object(Object(request.body).parent).page_id] : [];
  const read = await Promise.allSettled(
    ids.filter((each) => each && each !== knownId).map((each) => pageVersion(app, each)),
  );
  return read.flatMap((each) => (each.status === 'fulfilled' ? each.value : []));
}

export const authorship: Authorship = {
  lagMs: SETTLED_MS,
  versionsBefore: versionsTouchedBy,
  async changesOf(request, replyBody, app) {
    const made = replyBody as Item;
    const isNew = request.method === 'POST' && /\/v1\/(pages|comments)$/.test(pathOf(request));
    const page = made.object === 'page' ? made : undefined;
    const others = await versionsTouchedBy(request, app, page?.id);
    return [...(isNew ? [made.id] : []), ...(page ? [versionOf(page)] : []), ...others];
  },
  textsOf: ({ body }) => [commentTextOf(Object(body).rich_text), ...textsIn(body)],
};

/** A comment's text, as it was sent or as it is read. */
export function commentTextOf(richText: unknown): string {
  return [richText]
    .flat()
    .map((part) => Object(part).text?.content ?? '')
    .join('');
}
