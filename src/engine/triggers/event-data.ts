import type { Cipher } from '../../base/cipher.ts';
import { readJson } from '../../base/json.ts';
import type { ToolData } from '../toolkit/tool.ts';

// An event can be someone's mail, so it is stored encrypted. It is bound to its workspace and not to one row,
// since firings hold copies of it.

export function sealEventData(cipher: Cipher, workspaceId: string, data: unknown): string {
  return cipher.seal(JSON.stringify(data), `trigger_events/${workspaceId}`);
}

export function openEventData(cipher: Cipher, workspaceId: string, sealed: string): ToolData {
  return readJson(cipher.open(sealed, `trigger_events/${workspaceId}`));
}
