import { basename } from 'node:path';
import { z } from 'zod';
import { parseJson } from '../../base/documents.ts';
import { TollgateError } from '../../base/errors.ts';
import { fit } from '../../base/fit.ts';
import { tooLarge } from '../../base/limits.ts';
import type { Parts } from '../../base/parts.ts';
import { validate } from '../../base/validation.ts';
import { slugArgument } from '../catalog/catalog.ts';
import { type ExecutionParts, executeOrThrow } from '../execution/execute.ts';
import { proxyExecute, proxyRequestSchema, refuseProxied } from '../execution/proxy-execute.ts';
import { beginUpload, finishUpload } from '../execution/uploads.ts';
import { allowedToolkit, type ToolSession } from '../tool-sessions/tool-sessions.ts';
import { fileLink } from './file-links.ts';
import { filePath } from './files.ts';
import type { HelperCall } from './kernel.ts';

export type HelperParts = ExecutionParts & Parts<'publicUrl' | 'transitCipher' | 'workbenches'>;

const MAX_PROMPT_CHARS = 200_000;
const QUOTED_CHARS = 1000;

type Helper = (parts: HelperParts, session: ToolSession, args: unknown) => Promise<unknown>;

function helper<Schema extends z.ZodType>(
  schema: Schema,
  run: (parts: HelperParts, session: ToolSession, args: z.output<Schema>) => Promise<unknown>,
): Helper {
  return (parts, session, args) => run(parts, session, validate(schema, args, 'invalid_arguments'));
}

const account = z
  .string()
  .max(256)
  .nullish()
  .transform((name) => name || undefined);

/** The server's side of workbench/helpers.py. */
const HELPERS: Record<string, Helper> = {
  run_composio_tool: helper(
    z.object({ tool_slug: slugArgument, arguments: z.looseObject({}), account }),
    async (parts, session, { tool_slug, ...call }) => ({
      data: await executeOrThrow(parts, session, { tool: tool_slug, ...call }),
    }),
  ),

  proxy_execute: helper(
    proxyRequestSchema.extend({ toolkit: slugArgument, account }),
    async (parts, session, request) => {
      if (!session.options.workbench.enable_proxy_execution) {
        const refusal = new TollgateError(
          'tool_not_allowed',
          'proxy_execute is switched off (workbench.enable_proxy_execution). Use run_composio_tool.',
        );
        throw await refuseProxied(parts, session, request.toolkit, request, refusal);
      }
      const { status, data, binary_data } = await proxyExecute(parts, session, request.toolkit, request);
      if (Number(status) < 400) return binary_data ?? data;
      throw new TollgateError(
        'app_error',
        `${allowedToolkit(session, request.toolkit).name} answered ${status}: ${JSON.stringify(fit(data, QUOTED_CHARS))}`,
      );
    },
  ),

  web_search: helper(z.object({ query: z.string() }), async (parts, session, args) => {
    const call = { tool: 'COMPOSIO_SEARCH_WEB', arguments: args };
    const { answer, citations } = await executeOrThrow(parts, session, call);
    const sources = (citations as { url: string }[]).map(({ url }, at) => `[${at + 1}] ${url}`);
    return [answer, '', ...sources].join('\n').trim();
  }),

  invoke_llm: helper(
    z.object({ query: z.string().min(1).max(MAX_PROMPT_CHARS) }),
    async ({ workbenches: { llm }, knownValues }, { id, workspaceId, request }, { query }) => {
      if (llm) return (await knownValues.of(workspaceId)).text(await llm.ask(id, query, request?.signal));
      throw new TollgateError(
        'unsupported_setting',
        'invoke_llm has no model on this server. Do without it, or have the operator name one under [workbench.llm] in tollgate.toml.',
      );
    },
  ),

  upload_local_file: helper(
    z.object({ path: filePath, size: z.int() }),
    async (parts, session, { path, size }) => {
      const { workspaceId, id: toolSessionId } = session;
      const link = fileLink(parts, 'GET', { workspaceId, toolSessionId, path }, session.access);
      // Too large for any tool, it can still be downloaded. The size is checked again as it is read.
      if (size > parts.limits.attachment_bytes) return { ...link, s3key: null };
      const s3key = await beginUpload(parts, workspaceId, toolSessionId, basename(path));
      await finishUpload(parts, s3key, await parts.workbenches.files.read(session, path));
      return { ...link, s3key };
    },
  ),
};

/** Runs a helper under the tool session's settings as they are now, which may not be those that the cell began with. */
export async function answerHelper(
  parts: HelperParts,
  { workspaceId, keyId, id, access }: ToolSession,
  call: HelperCall,
  ended: AbortSignal,
): Promise<unknown> {
  const { limits, toolSessions } = parts;
  const run = Object.hasOwn(HELPERS, call.helper) && HELPERS[call.helper];
  if (!run) throw new TollgateError('unknown_tool', 'There is no such helper.');
  const args = Buffer.from(call.arguments);
  if (args.length > limits.request_bytes) throw tooLarge('The call', limits, 'request_bytes');
  const session = {
    ...(await toolSessions.get({ workspaceId, keyId }, id)),
    request: { signal: ended },
    access,
  };
  if (!session.options.workbench.enable) {
    throw new TollgateError('tool_not_allowed', 'The workbench has been switched off, so this was not sent.');
  }
  return run(parts, session, parseJson(args, limits));
}
