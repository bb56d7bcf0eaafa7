import type { Toolkit } from '../../engine/toolkit/toolkit.ts';
import { type VendorServer, vendorToolkit } from './vendor-server.ts';

const source = { name: 'github.com/integry/mcptest', date: '2026-10-25' };

const SERVERS: VendorServer[] = [
  {
    slug: 'notion_mcp',
    name: 'Notion MCP',
    url: 'https://mcp.notion.com/mcp',
    category: 'productivity',
    description: 'Search, read and edit Notion pages and databases.',
    source,
  },
];

export const VENDOR_TOOLKITS: Toolkit[] = SERVERS.map(vendorToolkit);
