// Runs on PostgreSQL too.
import { expect, test } from 'vitest';
import { meOf, signInAsVisitor, startWithIdentityProvider } from '../support/identity-provider.ts';

test('signs in', async () => {
  const { tollgate } = await startWithIdentityProvider({ people: { ada: { groups: ['admins'] } } });
  const { visitor, page } = await signInAsVisitor(
    `${tollgate.url}/sign-in?next=%2Fhealthz%3Fa%3D1%26b%3D2`,
    'ada',
  );
  expect(page.url, page.text).toBe(`${tollgate.url}/healthz?a=1&b=2`);
  expect((await meOf(visitor, tollgate)).person).toMatchObject({ email: 'ada@example.com', role: 'admin' });
});
