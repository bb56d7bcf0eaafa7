import { afterAll, beforeEach, describe, expect, it } from 'vitest';
import { useToolkit } from '../../../test/support/apps.ts';
import { ME, startGoogleEmulator, watch } from '../../../test/support/google.ts';
import calendar from './index.ts';

const TEAM = 'team@group.calendar.google.com';
const NEW_YORK = 'America/New_York';
const emulator = await startGoogleEmulator({
  calendars: [
    { id: ME, user_email: ME, summary: 'Mona', primary: true },
    { id: TEAM, user_email: ME, summary: 'Team' },
  ],
});
afterAll(() => emulator.close());

let { app, run, see } = {};
beforeEach(() => {
  emulator.reset();
  ({ app, run, see } = useToolkit(calendar, { baseUrl: emulator.url }));
});

const create = (summary, start_datetime, args) =>
  see('CREATE_EVENT', { summary, start_datetime, timezone: NEW_YORK, ...args });
const titles = ({ items }) => items.map(({ summary }) => summary);

describe('creating', () => {
  it.each([
    ['2026-01-15T09:00', {}, '2026-01-15T09:00:00-05:00', '2026-01-15T09:30:00-05:00'],
    [
      '2026-07-15 09:00:00',
      { event_duration_hour: 1, event_duration_minutes: 90 },
      '2026-07-15T09:00:00-04:00',
      '2026-07-15T11:30:00-04:00',
    ],
    [
      '2026-07-15T13:00:00.000Z',
      { end_datetime: '2026-07-15T16:00+0200' },
      '2026-07-15T09:00:00-04:00',
      '2026-07-15T10:00:00-04:00',
    ],
    [
      '2026-03-08T01:30:00',
      { event_duration_hour: 1 },
      '2026-03-08T01:30:00-05:00',
      '2026-03-08T03:30:00-04:00',
    ],
    [
      '2026-11-01T01:30:00-04:00',
      { event_duration_hour: 1 },
      '2026-11-01T01:30:00-04:00',
      '2026-11-01T01:30:00-05:00',
    ],
    ['2026-03-08', {}, '2026-03-08', '2026-03-09'],
    ['2028-02-28', { end_datetime: '2028-02-28' }, '2028-02-28', '2028-02-29'],
    ['2026-12-30', { end_datetime: '2027-01-02' }, '2026-12-30', '2027-01-02'],
  ])('places %s with %j', async (start, args, from, to) => {
    const event = await create('Talk', start, args);
    expect([event.start, event.end].map(({ dateTime, date }) => dateTime ?? date)).toEqual([from, to]);
  });

  it.each([
    ['2026-03-08T02:30:00', {}, 'does not exist in America/New_York'],
    ['2026-11-01T01:30:00', {}, /happens twice.*01:30:00-04:00 or .*01:30:00-05:00/],
    ['2026-02-30T09:00:00', {}, 'start_datetime must be a date'],
    ['03/04/2026 9am', {}, 'start_datetime must be a date'],
    ['2026-03-04T09:00', { timezone: 'EST' }, 'timezone must be an IANA time zone'],
    ['2026-03-04T09:00', { end_datetime: '2026-03-04T08:00' }, 'end before it starts'],
    ['2026-03-04T09:00', { end_datetime: '2026-03-05' }, 'must both be times'],
    ['2026-03-04T09:00', { attendees: ['Ana'] }, 'must be one email address'],
  ])('refuses %s with %j', async (start, args, message) => {
    await expect(create('Talk', start, args)).rejects.toThrow(message);
    expect(titles(await see('EVENTS_LIST'))).toEqual([]);
  });

  it('lists the organizer among the guests unless told not to', async () => {
    const guests = async (args) =>
      (await create('Talk', '2026-05-04T09:00', { attendees: ['ana@example.com'], ...args })).attendees;
    expect(await guests()).toEqual([{ email: 'ana@example.com' }, { email: ME, responseStatus: 'accepted' }]);
    expect(await guests({ exclude_organizer: true })).toEqual([{ email: 'ana@example.com' }]);
  });
});

describe('finding', () => {
  it('names the account and its calendars', async () => {
    expect(await calendar.identify(app)).toEqual({ name: ME });
    expect(titles(await see('LIST_CALENDARS'))).toEqual(['Mona', 'Team']);
  });

  it('reads a date as a whole day in the zone, and pages', async () => {
    await create('Eve', '2026-03-07T23:00');
    await create('Late', '2026-03-08T23:15');
    await create('Early', '2026-03-08T00:15');
    await create('Next', '2026-03-09T00:15');
    const day = { timeMin: '2026-03-08', timeMax: '2026-03-08', timeZone: NEW_YORK, maxResults: 1 };
    const first = await see('EVENTS_LIST', day);
    const second = await see('EVENTS_LIST', { ...day, pageToken: first.nextPageToken });
    expect([titles(first), titles(second), second.nextPageToken]).toEqual([['Early'], ['Late'], undefined]);
  });

  it("finds by words, in Composio's forms, and deletes", async () => {
    const { id } = await create('Dentist', '2026-05-04T09:00');
    await create('Lunch', '2026-05-04T12:00');
    const { full, seen } = await run('FIND_EVENT', { query: 'dentist', timeMin: '2026,05,04,00,00,00' });
    expect(full.event_data.event_data).toMatchObject([{ id, kind: 'calendar#event' }]);
    expect(JSON.stringify(seen)).not.toMatch(/etag|event_data/);
    await see('DELETE_EVENT', { event_id: id });
    expect(titles(await see('SYNC_EVENTS'))).toEqual(['Lunch']);
  });

  it('merges calendars by the instant, and names those it could not read in full', async () => {
    await create('Third', '2026-05-04T09:00');
    await create('Second', '2026-05-04T14:00', { timezone: 'Europe/Paris', calendar_id: TEAM });
    await create('First', '2026-05-04', { calendar_id: TEAM });
    const day = { time_min: '2026-05-04', time_max: '2026-05-04' };
    const { events } = await see('EVENTS_LIST_ALL_CALENDARS', day);
    expect(events.map(({ event }) => event.summary)).toEqual(['First', 'Second', 'Third']);
    expect(
      await see('EVENTS_LIST_ALL_CALENDARS', {
        ...day,
        calendar_ids: [TEAM, 'nope'],
        max_results_per_calendar: 1,
      }),
    ).toMatchObject({
      truncated_calendars: [TEAM],
      errors_by_calendar: { nope: expect.stringContaining('404') },
    });
  });
});

it('finds the time that all have free, across a change of the clocks', async () => {
  await create('Night', '2026-03-07T23:00', { end_datetime: '2026-03-08T01:00' });
  await create('Long', '2026-03-08T09:00', { event_duration_hour: 3 });
  await create('Inside', '2026-03-08T10:00', { calendar_id: TEAM });
  await create('Close', '2026-03-08T12:15', { calendar_id: TEAM });
  await create('Not busy', '2026-03-08T15:00', { transparency: 'transparent' });
  const args = { items: [ME, TEAM], time_min: '2026-03-08', timezone: NEW_YORK, min_duration_minutes: 30 };
  expect((await see('FIND_FREE_SLOTS', args)).free_slots).toEqual([
    { start: '2026-03-08T01:00:00-05:00', end: '2026-03-08T09:00:00-04:00' },
    { start: '2026-03-08T12:45:00-04:00', end: '2026-03-09T00:00:00-04:00' },
  ]);
  const { calendars } = await see('FREE_BUSY_QUERY', {
    items: [{ id: TEAM }],
    timeMin: '2026-03-08',
    timeMax: '2026-03-08',
  });
  expect(calendars[TEAM].busy).toHaveLength(2);
});

it('reports a new event once, by its date where there is no sync token', async () => {
  const poll = await watch(calendar, 'EVENT_CREATED_TRIGGER', app);
  await create('New', '2026-05-04T09:00');
  expect(await poll()).toMatchObject([{ summary: 'New', start_time: '2026-05-04T09:00:00-04:00' }]);
  expect(await poll()).toEqual([]);
});

it('announces each event once before it starts, or just after if no poll came in time', async () => {
  const at = (time) => Date.parse(`2026-05-04T${time}:00-04:00`);
  await create('Begun', '2026-05-04T08:30', { event_duration_hour: 2 });
  await create('Standup', '2026-05-04T09:00');
  await create('Short', '2026-05-04T09:20', { event_duration_minutes: 5 });
  await create('In the outage', '2026-05-04T11:00');
  const poll = await watch(calendar, 'STARTING_SOON_TRIGGER', app, {}, at('08:40'));
  expect(await poll(at('08:45'))).toEqual([]);
  expect(await poll(at('08:51'))).toMatchObject([{ summary: 'Standup', minutes_until_start: 9 }]);
  expect(await poll(at('08:55'))).toEqual([]);
  expect(await poll(at('09:30'))).toMatchObject([{ summary: 'Short', minutes_until_start: -10 }]);
  expect(await poll(at('18:00'))).toEqual([]);
});
