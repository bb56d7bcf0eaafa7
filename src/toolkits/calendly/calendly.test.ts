import { expect, test } from 'vitest';
import { BEARER, testEveryTool } from '../../../test/support/app-suite.ts';
import { mockApp } from '../../../test/support/rest-apps.ts';
import toolkit from './index.ts';

testEveryTool(toolkit, { hosts: ['api.calendly.com'], credential: BEARER });

test("an event's URI stands for its id", async () => {
  const calendly = await mockApp(toolkit);
  await calendly.run('get_event', { uuid: 'https://api.calendly.com/scheduled_events/AB-1' });
  expect(calendly.sent().url).toBe('/scheduled_events/AB-1');
});
