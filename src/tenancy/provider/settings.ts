import { z } from 'zod';
import { DAY } from '../../base/clock.ts';
import { displayName, variableName, webUrl } from '../../base/wire.ts';

/** With these, the admin of any Microsoft tenant could make up the groups that a token names. */
const EVERY_MICROSOFT_TENANT = /^https:\/\/login\.microsoftonline\.\w+\/(common|organizations|consumers)\b/i;

const domain = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z\d-]+(\.[a-z\d-]+)*$/, 'must be a whole domain, such as "example.com", with no "@" or "*".');

const groups = z.array(z.string().min(1)).default([]);

/** The `[sign_in]` table of tollgate.toml. */
export const signInSchema = z
  .strictObject({
    issuer: webUrl
      .refine(
        (url) => !url.includes('/.well-known/'),
        'must be the issuer itself. Leave out "/.well-known/" and what follows it.',
      )
      .refine(
        (url) => !EVERY_MICROSOFT_TENANT.test(url),
        'must name one tenant, as in "https://login.microsoftonline.com/TENANT_ID/v2.0".',
      )
      .describe("The provider's issuer URL"),
    client_id: z.string().trim().min(1).describe('The id that the provider gave this server'),
    client_secret_env: variableName.optional().describe("The variable that holds that client's secret"),
    name: displayName.optional().describe("The provider's name on the button. Its host if omitted"),
    workspace: z
      .string()
      .min(1)
      .optional()
      .describe('The name or id of the workspace that domains and groups open. The first if omitted'),
    domains: z.array(domain).default([]).describe('People with an address at one of these may join'),
    member_groups: groups.describe('People in one of these may join as members'),
    admin_groups: groups.describe('People in one of these are admins, and no others are'),
    groups_claim: z.string().min(1).default('groups').describe('The claim that holds the groups'),
    scopes: z.array(z.string().min(1)).default([]).describe('Scopes to ask for, beside the usual ones'),
    access_days: z
      .int()
      .min(1)
      .max(3650)
      .default(30)
      .describe(
        "For how many days after their last sign-in at the provider a person's keys and clients work",
      ),
    assume_email_verified: z
      .boolean()
      .default(false)
      .describe('For a provider that never sends email_verified, and lets nobody choose their own address'),
  })
  .describe('The OpenID Connect provider through which people sign in');

export type SignInSettings = z.output<typeof signInSchema>;

export function namesGroups({ member_groups, admin_groups }: SignInSettings): boolean {
  return member_groups.length + admin_groups.length > 0;
}

export function accessEndAfter({ access_days }: SignInSettings, signedInAt: number): number {
  return signedInAt + access_days * DAY;
}
