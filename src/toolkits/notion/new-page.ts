import type { App } from '../../engine/toolkit/app.ts';
import type { ToolData } from '../../engine/toolkit/tool.ts';
import { type Item, partlyDone, send } from './api.ts';
import { appendBlocks } from './content/append.ts';
import { type Block, plainText, richText } from './content/rich-text.ts';

/** Whatever a database calls its title column, the id is `title`. */
export function titled(title: string): ToolData {
  return { title: { title: richText(title) } };
}

export function titleOf({ title, properties }: ToolData): string {
  return plainText(title ?? Object.values(properties ?? {}).find(({ type }) => type === 'title')?.title);
}

/** The content goes in afterwards, because only an append tells the ids that deeper blocks need. */
export async function createPage(app: App, body: ToolData, blocks: Block[]): Promise<Item> {
  const page = await send(app, { method: 'POST', path: '/v1/pages', body });
  await appendBlocks(app, page.id, blocks).catch((error) => {
    throw partlyDone(
      error,
      `The page itself was created, as ${page.id}: add to it, and do not create it again.`,
    );
  });
  return page;
}
