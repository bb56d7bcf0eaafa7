import { TollgateError } from '../../base/errors.ts';
import { requestContext } from '../../base/request-context.ts';
import type { Attempt, Origin } from '../calls/record.ts';
import { resultOfErrorStatus } from '../calls/sent-call.ts';
import type { Ending } from '../calls/statements.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';
import { type App, AppRefusal, OutcomeUnknown } from '../toolkit/app.ts';
import type { Tool } from '../toolkit/tool.ts';
import { type CheckedCall, type Findings, prepare, type ToolCall } from './check-call.ts';

// What the record of tool calls is told about a call that came to the door.

const NOT_ASKED = new TollgateError('app_error', 'The record sends no request to an app.');
const SILENT_APP: App = Object.assign(() => Promise.reject(NOT_ASKED), {
  accountId: undefined,
  jsonIn: () => Promise.reject(NOT_ASKED),
});

export function originOf({
  id,
  workspaceId,
  userId,
  ownerId,
  personId,
  access,
  mcpClient,
}: ToolSession): Origin {
  // A cell's helpers do not run within the request that started the cell.
  const caller = access ?? requestContext.getStore()?.caller;
  // An admin's own key opens a session's tool session too, and what it sends is not the agent's doing.
  const isAgent = ownerId !== null && (!caller || caller.subjectId === id);
  return {
    workspace_id: workspaceId,
    via: access ? 'workbench' : !mcpClient ? 'api' : isAgent ? 'sandbox' : 'mcp',
    person_id: isAgent ? undefined : caller ? caller.personId : personId,
    user_id: userId,
    session_id: ownerId,
    tool_session_id: id || null,
    key_id: caller?.keyId ?? null,
  };
}

export async function attemptOf(call: ToolCall, found: Findings): Promise<Attempt> {
  const { toolkit, tool, account, approvalId, scrubber } = found;
  const isWrite = !tool?.tags.includes('readOnlyHint');
  return {
    tool: typeof call.tool === 'string' ? (tool?.slug ?? call.tool) : call.tool.tool.slug,
    toolkit: toolkit?.slug ?? null,
    isWrite,
    arguments: call.arguments,
    accountId: account?.id,
    approvalId,
    reach: isWrite && tool?.declaresReach ? await declaredReach(tool, call.arguments) : undefined,
    scrubber,
  };
}

/** `true` if the tool would have to ask the app. The call is prepared anew, since one keeps what it has looked up. */
async function declaredReach(tool: Tool, args: unknown): Promise<Attempt['reach']> {
  try {
    return await prepare(tool, args).reach?.(SILENT_APP);
  } catch {
    return true;
  }
}

export function endingOf(
  { tool, requestLog }: CheckedCall,
  error: TollgateError | undefined,
  duration_ms: number,
): Omit<Ending, 'id'> {
  if (!error) return { outcome: 'succeeded', code: null, duration_ms };
  const { code, status } = error;
  if (requestLog.sent === 0) return { outcome: status < 500 ? 'refused' : 'failed', code, duration_ms: null };
  const mayHaveWritten = !tool.tags.includes('readOnlyHint') && lacksAnswer(error);
  return { outcome: mayHaveWritten ? 'unknown' : 'failed', code, duration_ms };
}

function lacksAnswer(error: TollgateError): boolean {
  if (error instanceof AppRefusal) return resultOfErrorStatus(error.reply.status) === 'unanswered';
  if (error instanceof OutcomeUnknown || error.code === 'request_too_large') return true;
  return error.status >= 500 && error.code !== 'app_error';
}
