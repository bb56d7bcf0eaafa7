import { expect, test } from 'vitest';
import { checkSchedule, nextTick } from './schedule.ts';

function ticks(cron, timezone, from, count) {
  let time = Date.parse(from);
  return Array.from({ length: count }, () => {
    time = nextTick(cron, timezone, time);
    return new Date(time).toISOString().slice(5, 16);
  });
}

test('a daily time fires once a day when the clocks change', () => {
  expect(ticks('30 2 * * *', 'Europe/Berlin', '2030-03-30T00:00Z', 3)).toEqual([
    '03-30T01:30',
    '03-31T01:00',
    '04-01T00:30',
  ]);
  expect(ticks('30 2 * * *', 'Europe/Berlin', '2030-10-26T00:00Z', 3)).toEqual([
    '10-26T00:30',
    '10-27T00:30',
    '10-28T01:30',
  ]);
});

test('names and nicknames work', () => {
  expect(ticks('0  9 * * mon-fri', 'UTC', '2030-01-04T10:00Z', 1)).toEqual(['01-07T09:00']);
  checkSchedule('@daily', 'asia/tokyo', 0);
  expect(ticks('@daily', 'asia/tokyo', '2030-01-04T10:00Z', 1)).toEqual(['01-04T15:00']);
});

test.each([
  ['* * * * * *', 'UTC', 'five fields'],
  ['0 25 * * *', 'UTC', 'five fields'],
  ['', 'UTC', 'five fields'],
  ['2031-01-01T09:00:00', 'UTC', 'five fields'],
  ['0 0 30 2 *', 'UTC', 'never comes'],
  ['0 9 * * *', 'Berlin', 'Europe/Berlin'],
])('%j in %s is refused', (cron, timezone, message) => {
  expect(() => checkSchedule(cron, timezone, Date.UTC(2030, 0))).toThrow(message);
});
