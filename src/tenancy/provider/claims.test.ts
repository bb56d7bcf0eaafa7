import { expect, test } from 'vitest';
import { identityFrom } from './claims.ts';
import { signInSchema } from './settings.ts';

const GOOGLE = { issuer: 'https://accounts.google.com' };
const VERIFIED = { email: 'ada@example.com', email_verified: true };

function identify(settings, idToken, ...userInfo) {
  const table = { issuer: 'https://id.example.com', client_id: 'a', admin_groups: ['admins'], ...settings };
  return identityFrom(signInSchema.parse(table), [{ iss: table.issuer, sub: '1', ...idToken }, ...userInfo]);
}

test('an address counts only if the provider vouches for it', () => {
  const { email } = VERIFIED;
  for (const vouched of [
    [{}, { email, email_verified: 'true' }],
    [{}, { email, xms_edov: true }],
    [{}, { email }, VERIFIED],
    [{ assume_email_verified: true }, { email }],
    [GOOGLE, { ...VERIFIED, hd: 'example.com' }],
  ])
    expect(identify(...vouched).email).toBe(email);
  expect(identify(GOOGLE, { ...VERIFIED, email: 'ada@gmail.com' }).email).toBe('ada@gmail.com');
  for (const unproved of [
    [{}, { email }],
    [{}, { email, email_verified: 'false' }],
    [{}, { email }, { email_verified: true }],
    [{ assume_email_verified: true }, { email, email_verified: false }],
    [GOOGLE, VERIFIED],
  ])
    expect(() => identify(...unproved)).toThrow('does not vouch');
  expect(() => identify({}, { ...VERIFIED, email: '\u212aim@example.com' })).toThrow('no email address');
});

test('groups are read wherever providers put them, and too many to list is not taken for none', () => {
  for (const [groups_claim, claims] of [
    ['groups', { groups: 'admins' }],
    ['realm_access.roles', { realm_access: { roles: ['other', 'admins'] } }],
    ['https://example.com/groups', { 'https://example.com/groups': ['admins'] }],
  ])
    expect(identify({ groups_claim }, VERIFIED, claims).groups).toEqual(['admins']);
  expect(identify({}, { ...VERIFIED, groups: 'not-admins' }).groups).toEqual([]);
  const overage = { ...VERIFIED, _claim_names: { groups: 'src1' } };
  expect(() => identify({}, overage)).toThrow('too many groups');
  expect(identify({ admin_groups: [] }, overage).groups).toEqual([]);
  expect(() => identify({ issuer: 'https://login.microsoftonline.com/common/v2.0' })).toThrow('one tenant');
});
