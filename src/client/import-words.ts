// What the CLI and the dashboard both say of an import.
import type { ReportedImport } from '../engine/imports/wire.ts';

/** The hosts of a packaged server. */
export function reachOf({ options }: ReportedImport): string {
  return [options.hosts ?? []].flat().join(', ') || 'no host';
}

/** Where it came from, and for a package what is pinned and allowed, by their labels. */
export function originOf(toolkit: ReportedImport): Record<string, string | undefined> {
  const { kind, url, pin } = toolkit;
  if (kind !== 'mcp_package') return { From: url ?? 'an uploaded file' };
  return {
    From: url ?? undefined,
    Pin: pin?.integrity,
    Dependencies: pin?.dependencies ? `${pin.dependencies}, each pinned by its hash` : undefined,
    'May reach': reachOf(toolkit),
  };
}

/** The remembered options, one a line, under the API's names. */
export function optionLines({ options }: ReportedImport): string[] {
  return Object.entries(options).map(
    ([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`,
  );
}
