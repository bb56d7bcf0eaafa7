// The layout of the catalog/ folder, which scripts/catalog/build.ts writes.
import { join } from 'node:path';
import type { About } from '../../engine/openapi/compiled.ts';

export const CATALOG_FOLDER = join(import.meta.dirname, '../../../catalog');

/** One toolkit's entry in LIST_FILE, which is read when the server starts. */
export interface Listing {
  about: About;
  toolCount: number;
  /** How to learn the account's name: a path to GET, and the keys that lead to the name in its reply. */
  identity?: { path: string; keys: string[] } | undefined;
}

export const LIST_FILE = 'toolkits.json';

/** `ToolFacts[]`. Search reads every one of these, so they are not compressed. */
export function toolsFile(slug: string): string {
  return `tools/${slug}.json`;
}

/** `Details`, compressed with Brotli. */
export function detailsFile(slug: string): string {
  return `details/${slug}.json.br`;
}
