// What the CLI and the dashboard both say of a toolkit.
import type { ToolkitListing } from '../engine/composio/catalog-wire.ts';
import { countsInWords, evidenceInWords } from './tool-counts.ts';

export const VENDOR_MEANING = "The vendor's own MCP server, never tried by us";

/** A vendor's server lists its tools only to an account, so until then their number is unknown. */
export function awaitsAccount({ kind, meta }: ToolkitListing): boolean {
  return kind === 'vendor_mcp' && meta.tools_count === 0;
}

export function toolsOf(toolkit: ToolkitListing): string {
  if (toolkit.kind !== 'vendor_mcp') return countsInWords(toolkit.tools_by_kind);
  if (awaitsAccount(toolkit)) return 'appear once connected';
  return countsInWords({ 'from the vendor': toolkit.meta.tools_count });
}

export function evidenceOf({ kind, tools_by_evidence }: ToolkitListing): string {
  return kind === 'vendor_mcp' ? 'never tried by us' : evidenceInWords(tools_by_evidence);
}

/** The first facts of a toolkit's page, by their labels. */
export function factsOf(toolkit: ToolkitListing): Record<string, string> {
  const source = sourceInWords(toolkit.source);
  if (toolkit.kind !== 'vendor_mcp')
    return { Tools: toolsOf(toolkit), Evidence: evidenceOf(toolkit), Source: source };
  const tools = awaitsAccount(toolkit) ? 'They appear once an account is connected' : toolsOf(toolkit);
  return { Kind: VENDOR_MEANING, Tools: tools, 'Address from': source };
}

export function sourceInWords({ name, date, licence }: ToolkitListing['source']): string {
  return [name, date, licence].filter(Boolean).join(', ');
}

export const WHOSE_ACCOUNTS = {
  workspace: "the workspace's",
  personal: 'the personal ones of whoever starts a session',
};
