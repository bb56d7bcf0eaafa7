import { expect, test } from 'vitest';
import { Budgets } from './budgets.ts';

test('a session that makes up tools is stopped, and keeps those that it has called', () => {
  const budgets = new Budgets({ clock: { now: () => 0 }, limits: { audit_bytes: 1e9 } });
  const call = (session, tool) => () => budgets.takeRoom(session, [{ row: { tool }, digests: [] }]);
  for (let at = 0; at < 500; at++) call('ses_1', `tool${at}`)();
  expect(call('ses_1', 'another')).toThrow('500 different tools');
  expect(call('ses_1', 'tool7')).not.toThrow();
  expect(call('ses_2', 'another')).not.toThrow();
});
