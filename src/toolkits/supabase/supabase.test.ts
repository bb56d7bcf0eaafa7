import { expect, test } from 'vitest';
import { BEARER, testEveryTool } from '../../../test/support/app-suite.ts';
import { mockApp } from '../../../test/support/rest-apps.ts';
import toolkit from './index.ts';

testEveryTool(toolkit, { hosts: ['api.supabase.com'], credential: BEARER });

test("a caller's text stays text inside SQL", async () => {
  const supabase = await mockApp(toolkit);
  const text = String.raw`a" or 'b' \ `;
  await supabase.run('get_table_schemas', { project_ref: 'p', table_names: [text, 'auth.users'] });
  expect(supabase.sent().json()).toEqual({
    query: expect.stringContaining('table_name in ($1, $2) order by'),
    parameters: [`public.${text}`, 'auth.users'],
  });
});
