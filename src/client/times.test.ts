import { expect, test } from 'vitest';
import { timeOf } from './times.ts';

const local = (...parts) => new Date(...parts).toISOString();
const NOW = new Date(2027, 2, 1, 9, 30).getTime();

test.each([
  ['Today ', 'since', local(2027, 2, 1)],
  ['yesterday', 'since', local(2027, 1, 28)],
  ['yesterday', 'until', local(2027, 2, 1)],
  ['2h', 'since', local(2027, 2, 1, 7, 30)],
  ['2027-01-31', 'since', local(2027, 0, 31)],
  ['2027-01-31', 'until', local(2027, 1, 1)],
  ['2027-01-31 09:30', 'until', local(2027, 0, 31, 9, 30)],
  ['2027-01-31T09:30:00.5+02:00', 'since', '2027-01-31T07:30:00.500Z'],
  ...['2027-02-30', '2027-13-01', '2027-01-31 25:00', '1/2/2027', '2'].map((text) => [
    text,
    'since',
    undefined,
  ]),
])('reads %s as %s', (text, as, time) => {
  expect(timeOf(text, as, NOW)).toBe(time);
});
