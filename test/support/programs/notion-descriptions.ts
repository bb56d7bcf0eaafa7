import { join } from 'node:path';
import { fileFromNpm, fromNpm } from '../program-cache.ts';

/** Notion's OpenAPI description, Prism to serve it, and Notion's SDK, whose types describe more of the API. */
export default function notionDescriptions() {
  return {
    openApi: fileFromNpm('@notionhq/notion-mcp-server@2.5.2', 'scripts/notion-openapi.json'),
    prism: join(fromNpm('@stoplight/prism-cli@5.14.2'), '@stoplight/prism-cli/dist/index.js'),
    sdk: join(fromNpm('@notionhq/client@5.26.0'), '@notionhq/client'),
  };
}
