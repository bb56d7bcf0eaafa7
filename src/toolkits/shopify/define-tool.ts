import { type App, AppRefusal } from '../../engine/toolkit/app.ts';
import type { ToolData } from '../../engine/toolkit/tool.ts';
import { at } from '../builder/replies.ts';
import { toolDefiner } from '../builder/tool.ts';

export const defineTool = toolDefiner({ sendGraphql });

/** Shopify answers 200 for a missing object, and for a refused change. So each mutation selects `userErrors`. */
async function sendGraphql(app: App, query: string, variables: ToolData, field: string): Promise<ToolData> {
  const reply = await app({ method: 'POST', path: '/graphql.json', body: { query, variables } });
  const value = at(reply.body, 'data', field);
  if (!value) throw new AppRefusal(`Shopify has no such ${field}, or the app may not see it.`, reply);
  const problems = at(value, 'userErrors');
  if (Array.isArray(problems) && problems.length > 0) {
    throw new AppRefusal(`Shopify refused the change: ${JSON.stringify(problems)}`, reply);
  }
  return { [field]: value };
}
