import { type CallToolResult, ProtocolError, ProtocolErrorCode, Server } from '@modelcontextprotocol/server';
import { fit, sizeOf } from '../../../base/fit.ts';
import { explain } from '../../../base/log.ts';
import { didYouMean } from '../../../base/nearest.ts';
import type { List } from '../../../base/paging.ts';
import type { Parts } from '../../../base/parts.ts';
import { VERSION } from '../../../base/version.ts';
import type { Caller } from '../../../tenancy/keys.ts';
import type { Answer, RouteTool } from './route-tool.ts';

const INSTRUCTIONS =
  'Trains and serves models in your workspace. The usual order: create_dataset, create_training_job, ' +
  'get_training_job_logs until done, get_training_job for the model_id, create_deployment, create_chat_completion. ' +
  'Jobs and deployments outlive your session, so stop a deployment that is no longer needed.';

/** Room in a result for a list's own fields. */
const LIST_FRAME_CHARS = 100;

/** The MCP server for one request. */
export function serverFor(
  { limits, log }: Parts<'limits' | 'log'>,
  tools: RouteTool[],
  caller: Caller,
  request: Request,
): Server {
  const options = { capabilities: { tools: {} }, instructions: INSTRUCTIONS };
  const server = new Server({ name: 'tollgate-compute', version: VERSION }, options);
  server.setRequestHandler('tools/list', () => ({ tools: tools.map((tool) => tool.describe()) }));
  server.setRequestHandler('tools/call', async ({ params: { name, arguments: args = {} } }) => {
    const tool = tools.find((each) => each.name === name);
    if (!tool) {
      const names = tools.map((each) => each.name);
      const hint = didYouMean(name, names);
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `This server has no such tool.${hint}`);
    }
    const answer = await tool.call(caller, args, request).catch((cause): Answer => {
      const error = explain(cause, log);
      return { status: error.status, body: error.toBody() };
    });
    return present(answer, limits.tool_result_chars);
  });
  return server;
}

function present({ status, body }: Answer, maxChars: number): CallToolResult {
  const isError = status >= 400;
  const result = isError ? { status, ...Object(body) } : isList(body) ? firstItems(body, maxChars) : body;
  return { content: [{ type: 'text', text: JSON.stringify(fit(result, maxChars)) }], isError };
}

function isList(body: unknown): body is List<unknown> {
  return Object(body).object === 'list' && Array.isArray(Object(body).data);
}

/** A list that is too long becomes a shorter page, and the caller gets the rest with `after`. */
function firstItems(list: List<unknown>, maxChars: number): List<unknown> {
  let size = LIST_FRAME_CHARS;
  const end = list.data.findIndex((item, at) => {
    size += sizeOf(item) + 1;
    return at > 0 && size > maxChars;
  });
  return end === -1 ? list : { ...list, data: list.data.slice(0, end), has_more: true };
}
