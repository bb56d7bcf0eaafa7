import { readJson } from '../../base/json.ts';
import type { Vault } from '../../credentials/encryption.ts';
import { Secret } from '../../credentials/secret.ts';
import type { ToolData } from '../toolkit/tool.ts';

// An event can be someone's mail, so it is stored encrypted. It is bound to its workspace and not to one row,
// since firings hold copies of it.

export function sealEventData(vault: Vault, workspaceId: string, data: unknown): string {
  return vault.seal(new Secret(JSON.stringify(data)), `trigger_events/${workspaceId}`);
}

export function openEventData(vault: Vault, workspaceId: string, sealed: string): ToolData {
  return readJson(vault.open(sealed, `trigger_events/${workspaceId}`).reveal());
}
