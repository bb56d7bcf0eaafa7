import { z } from 'zod';
import { memberIdOf } from '../../tenancy/keys.ts';
import { personalUser } from '../../tenancy/people/personal-access.ts';
import { PEOPLE, route } from '../../tenancy/route.ts';
import type { ExecutionParts } from '../execution/execute.ts';
import { directSession, requireDirectUse } from '../tool-sessions/direct.ts';
import { checkReportSchema, checkToolkit } from './check.ts';

export function accountCheckRoutes(parts: ExecutionParts) {
  return [
    route({
      method: 'POST',
      path: '/v1/toolkits/{slug}/check',
      name: 'checkToolkit',
      summary: "Try a toolkit's read-only tools on an account. The report holds none of its data",
      keys: PEOPLE,
      body: z.strictObject({
        account_id: z.string().optional().describe('Or its alias. By default, the default account'),
        personal: z
          .boolean()
          .optional()
          .describe("Use the caller's personal accounts, as a member always does"),
      }),
      reply: checkReportSchema,
      async handle({ caller, params, body }) {
        const userId = body.personal || memberIdOf(caller) ? personalUser(caller).userId : caller.workspaceId;
        const session = await directSession(parts, caller, userId);
        const toolkit = session.catalog.toolkit(params.slug);
        requireDirectUse(caller, toolkit);
        return checkToolkit(parts, session, toolkit, body.account_id);
      },
    }),
  ];
}
