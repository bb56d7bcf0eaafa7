import { join } from 'node:path';
import { fromNpm } from '../program-cache.ts';

/** The MCP project's reference server. */
export default function serverEverything() {
  const name = '@modelcontextprotocol/server-everything';
  return join(fromNpm(`${name}@2026.8.31`), name, 'dist/index.js');
}
