import { z } from 'zod';
import { callbackUrl, displayName, timestamp } from '../../base/wire.ts';
import { hide } from '../../credentials/secret.ts';
import { scopesSchema } from '../../engine/accounts/links/new-link.ts';
import { TOOLKIT_KINDS } from '../../engine/toolkit/toolkit.ts';

export const accountSchema = z
  .object({
    account_id: z.string(),
    object: z.literal('account'),
    toolkit: z.string(),
    alias: z.string().nullable(),
    personal: z.boolean().describe("It is one person's own, and nobody else can use it"),
    person_id: z.string().nullable().describe("Null for the workspace's"),
    person_email: z.string().nullable(),
    status: z.string(),
    status_reason: z.string().nullable(),
    user_name: z.string().nullable().describe('Whose account it is in the app, if the app said'),
    is_default: z
      .boolean()
      .nullable()
      .describe('Calls that name no account act as this one. Null where hosted Composio chooses'),
    unchecked: z.boolean().describe('The app has not yet accepted its credential. `status_reason` says why'),
    created_at: timestamp,
  })
  .meta({ id: 'Account' });

export const toolkitSchema = z
  .object({
    object: z.literal('toolkit'),
    slug: z.string(),
    name: z.string(),
    kind: z.enum(TOOLKIT_KINDS).optional().describe('Absent for a toolkit of hosted Composio'),
    token_directions: z.string().nullable().describe('Null if one token is not enough to connect it'),
    has_oauth_app: z.boolean().optional().describe('Its Connect Links offer a sign-in at the app'),
  })
  .meta({ id: 'Toolkit' });

export type Account = z.infer<typeof accountSchema>;
export type ToolkitInfo = z.infer<typeof toolkitSchema>;

export const connectSchema = z.strictObject({
  personal: z.boolean().default(false).describe('Connect it for the calling person alone'),
  alias: displayName.optional(),
  callback_url: callbackUrl.optional(),
  scopes: scopesSchema.optional(),
  token: z.string().transform(hide).optional().describe('Makes the account active at once, with no link'),
  credentials: z
    .record(z.string(), z.string().transform(hide))
    .optional()
    .describe('The same, for an app that takes more than a token'),
  auth_scheme: z.string().optional().describe('Of `credentials`, where the app has several'),
  verify: z
    .boolean()
    .default(false)
    .describe('Ask the app whose token it is, and refuse one that it rejects'),
});

export type ConnectRequest = z.output<typeof connectSchema>;
