// Runs on PostgreSQL too.
import { expect, test } from 'vitest';
import { DAY } from '../../src/base/clock.ts';
import { manualClock, startWithGitHub, WITH_GITHUB } from '../support/server.ts';

const WHO_AM_I = { tool_slug: 'GITHUB_GET_THE_AUTHENTICATED_USER' };

test('adds up calls by day, environment and toolkit, each once, within the days asked for', async () => {
  const clock = manualClock();
  const { tollgate } = await startWithGitHub({ clock });
  const usage = async (days) =>
    (await tollgate.get(`/v1/usage/daily?days=${days}`)).data.map(
      ({ day, environment, toolkit, tool_calls, tool_calls_usd }) =>
        `${day} ${environment} ${toolkit} ${tool_calls} ${tool_calls_usd}`,
    );
  const ended = await tollgate.newSession({ ...WITH_GITHUB, name: 'a' });
  const lasting = await tollgate.newSession({ ...WITH_GITHUB, name: 'b' });
  await ended.execute([WHO_AM_I, WHO_AM_I]);
  await ended.act('end');
  await lasting.execute([WHO_AM_I]);
  const firstDay = ['2030-01-01 a github 2 0.001', '2030-01-01 b github 1 0.0005'];
  expect(await usage(7)).toEqual(firstDay);

  // Left idle, it would be paused at some moment of the second day.
  await lasting.act('pause');
  clock.advance(DAY);
  await lasting.act('resume');
  await lasting.execute([WHO_AM_I, WHO_AM_I, WHO_AM_I]);
  const secondDay = ['2030-01-02 b github 3 0.0015'];
  const bothDays = [...firstDay, ...secondDay];
  expect(await Promise.all([usage(2), usage(2), usage(1)])).toEqual([bothDays, bothDays, secondDay]);

  const { api_key } = await tollgate.post('/v1/workspaces', { name: 'other' });
  expect(await tollgate.as(api_key.key).get('/v1/usage/daily?days=2')).toEqual({
    days: ['2030-01-01', '2030-01-02'],
    data: [],
    people: [],
  });
});
