import type { App } from '../../engine/toolkit/app.ts';
import type { ToolData } from '../../engine/toolkit/tool.ts';
import { type Item, send, withProgressNote } from './api.ts';
import { appendBlocks } from './content/append.ts';
import { type Block, plainText, richText } from './content/rich-text.ts';

/** Whatever a database calls its title column, the id is `title`. */
export function titleProperty(title: string): ToolData {
  return { title: { title: richText(title) } };
}

export function titleOf({ title, properties }: ToolData): string {
  return plainText(title ?? Object.values(properties ?? {}).find(({ type }) => type === 'title')?.title);
}

/** Creates the page empty and then appends the blocks, since only an append returns the ids that nested blocks need. */
export async function createPage(app: App, body: ToolData, blocks: Block[]): Promise<Item> {
  const page = await send(app, { method: 'POST', path: '/v1/pages', body });
  await appendBlocks(app, page.id, blocks).catch((error) => {
    throw withProgressNote(
      error,
      `The page itself was created, as ${page.id}: add to it, and do not create it again.`,
    );
  });
  return page;
}
