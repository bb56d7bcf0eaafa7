import { expect, test } from 'vitest';
import { addPerson } from '../support/people.ts';
import { startTollgate } from '../support/server.ts';

const API = '/api/v3.1';
const DESCRIPTION = {
  openapi: '3.0.0',
  info: { title: 'Payroll', version: '1', description: 'Served at payroll.internal.example.com' },
  servers: [{ url: 'https://payroll.internal.example.com' }],
  paths: {
    '/salaries': { get: { operationId: 'listSalaries', responses: { 200: { description: 'All' } } } },
  },
};

test("a member who is a person browses the catalog, but sees no import's settings and runs nothing", async () => {
  const tollgate = await startTollgate();
  await tollgate.post('/v1/toolkits/upload', DESCRIPTION);
  const ada = await addPerson(tollgate, 'ada');
  const pages = (api) =>
    Promise.all(
      [
        'toolkits?search=internal.example',
        'toolkits?kind=imported',
        'toolkits/payroll',
        'tools?toolkit_slug=payroll',
      ].map((path) => api.get(`${API}/${path}`)),
    );
  const seen = await pages(ada);
  expect(seen).toMatchObject([
    { items: [] },
    { items: [{ slug: 'payroll' }] },
    { name: 'Payroll', meta: { tools_count: 1 } },
    { items: [{ slug: 'PAYROLL_LIST_SALARIES' }] },
  ]);
  expect(JSON.stringify(seen)).not.toContain('internal.example');
  expect((await pages(tollgate))[2].base_url).toContain('internal.example');

  const nobody = tollgate.as((await tollgate.post('/v1/api_keys', { name: 'ci', kind: 'member' })).key);
  const tool = `${API}/tools/PAYROLL_LIST_SALARIES`;
  const replies = await Promise.all([
    ada.call('GET', `${tool}?user_id=${ada.id}`),
    ada.call('GET', `${tool}?user_id=customer`),
    ada.call('GET', `${API}/tools?auth_config_ids=ac_1`),
    ada.call('GET', '/v1/toolkits/payroll'),
    ada.call('POST', `${API}/tools/execute/PAYROLL_LIST_SALARIES`),
    ada.call('POST', `${API}/tool_router/session`, { user_id: ada.id }),
    nobody.call('GET', tool),
  ]);
  expect(replies.map(({ status }) => status)).toEqual([200, 403, 403, 403, 403, 403, 403]);
});
