import type { ErrorCode, TollgateError } from '../../base/errors.ts';
import type { Block } from '../results/blocks.ts';
import type { ToolData } from '../toolkit/tool.ts';

/** Composio's envelope around every tool result. */
export interface Envelope {
  data: ToolData;
  error: string | null;
  successful: boolean;
  error_code?: ErrorCode;
  /** Only for an MCP client, which gets them after the JSON. */
  blocks?: Block[];
}

export function envelope(data: ToolData, error: string | null = null): Envelope {
  return { data, error, successful: error === null };
}

export function failure({ message, code }: TollgateError): Envelope {
  return { ...envelope({}, message), error_code: code };
}
