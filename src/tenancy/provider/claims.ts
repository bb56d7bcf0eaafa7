import { TollgateError } from '../../base/errors.ts';
import { displayName } from '../../base/wire.ts';
import type { Claims } from '../../credentials/openid.ts';
import { emailField } from '../people/wire.ts';
import { namesGroups, type SignInSettings } from './settings.ts';

/** Who the provider says that someone is. */
export interface Identity {
  issuer: string;
  subject: string;
  email: string;
  name: string | null;
  /** Only those that the settings name. */
  groups: string[];
}

const GOOGLE = 'https://accounts.google.com';
const GMAIL = /@(gmail|googlemail)\.com$/;

export const isGoogle = ({ issuer }: SignInSettings): boolean => new URL(issuer).origin === GOOGLE;

/** Okta, for one, leaves the groups out of the ID token, and gives them at its UserInfo endpoint. */
export function hasAllClaims(settings: SignInSettings, claims: Claims): boolean {
  if (!vouchedEmail(settings, claims)) return false;
  return !namesGroups(settings) || groupsIn(settings, claims) !== undefined || hasTooManyGroups(claims);
}

/** `sources` are the ID token's claims, and perhaps UserInfo's. An address and its proof must come from the same one. */
export function identityFrom(
  settings: SignInSettings,
  sources: [Claims & { iss: string; sub: string }, ...Claims[]],
): Identity {
  const first = <Value>(read: (claims: Claims) => Value | undefined): Value | undefined =>
    sources.map(read).find((value) => value !== undefined);
  const email = first((claims) => vouchedEmail(settings, claims));
  if (!email) throw addressNotVouchedFor(settings, first(emailIn));
  const groups = first((claims) => groupsIn(settings, claims));
  if (!groups && namesGroups(settings) && hasTooManyGroups(sources[0])) {
    throw new TollgateError(
      'permission_denied',
      `${email} is in too many groups for the provider to list, so the role cannot be decided. ` +
        'In Microsoft Entra, the operator can have the token hold only the "Groups assigned to the application", or use app roles.',
    );
  }
  return {
    issuer: sources[0].iss,
    subject: sources[0].sub,
    email,
    name: first((claims) => displayName.safeParse(claims.name).data) ?? null,
    groups: [...settings.member_groups, ...settings.admin_groups].filter((name) => groups?.includes(name)),
  };
}

function emailIn(claims: Claims): string | undefined {
  // Lower-casing would turn a few other letters, such as the Kelvin sign, into those of someone else's address.
  return /^[ -~]*$/.test(String(claims.email)) ? emailField.safeParse(claims.email).data : undefined;
}

function vouchedEmail(settings: SignInSettings, claims: Claims): string | undefined {
  const email = emailIn(claims);
  // Microsoft Entra sends `xms_edov` in place of `email_verified`, and Amazon Cognito sends "true" as text.
  const proof = claims.email_verified ?? claims.xms_edov ?? settings.assume_email_verified;
  if (!email || !/^(true|1)$/i.test(String(proof))) return undefined;
  // A private Google account keeps the work address that it was opened with, even after its owner has left that job.
  return isGoogle(settings) && !claims.hd && !GMAIL.test(email) ? undefined : email;
}

/** A name with dots is a claim of that name, or else a path, such as Keycloak's `realm_access.roles`. */
function groupsIn({ groups_claim: name }: SignInSettings, claims: Claims): unknown[] | undefined {
  const value = claims[name] ?? name.split('.').reduce<unknown>((part, key) => Object(part)[key], claims);
  return value === undefined || value === null ? undefined : [value].flat();
}

/** Past 200 groups, Microsoft Entra sends a pointer to its own API in their place. */
function hasTooManyGroups(claims: Claims): boolean {
  return 'groups' in Object(claims._claim_names) || Boolean(claims.hasgroups);
}

function addressNotVouchedFor(settings: SignInSettings, email: string | undefined): TollgateError {
  const fix = isGoogle(settings)
    ? 'Use a Google Workspace or Gmail account.'
    : 'Verify your address there. For Microsoft Entra, the operator adds the optional claims "email" and "xms_edov" to the ID token.';
  const problem = email ? `does not vouch that ${email} is yours` : 'gave no email address for you';
  return new TollgateError('permission_denied', `The provider ${problem}. ${fix}`);
}
