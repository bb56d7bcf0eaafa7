import type { ErrorCode, TollgateError } from '../../base/errors.ts';
import type { ToolData } from '../toolkit/tool.ts';

/** Composio's envelope around every tool result. */
export interface Envelope {
  data: ToolData;
  error: string | null;
  successful: boolean;
  error_code?: ErrorCode;
}

export function envelope(data: ToolData, error: string | null = null): Envelope {
  return { data, error, successful: error === null };
}

export function failure({ message, code }: TollgateError): Envelope {
  return { ...envelope({}, message), error_code: code };
}
