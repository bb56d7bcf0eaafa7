import { expect, test } from 'vitest';
import { BEARER, testEveryTool } from '../../../test/support/app-suite.ts';
import { mockApp } from '../../../test/support/rest-apps.ts';
import toolkit from './index.ts';

testEveryTool(toolkit, { hosts: ['api.hubapi.com'], credential: BEARER });

test("a record's fields go among its properties, as text", async () => {
  const hubspot = await mockApp(toolkit);
  await hubspot.run('create_deal', { dealname: 'D', amount: 9.5, properties: { tier: 'a' } });
  expect(hubspot.sent().json()).toEqual({
    properties: { tier: 'a', dealname: 'D', amount: '9.5' },
    associations: [],
  });
});

test('an account is named from the reply, and a reply without a name is an error', async () => {
  const { app, answer } = await mockApp(toolkit);
  answer({ portalId: 42 });
  expect(await toolkit.identify(app)).toEqual({ name: '42' });
  answer({});
  await expect(toolkit.identify(app)).rejects.toThrow("not what the app's API sends");
});
