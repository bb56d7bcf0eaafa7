import { expect, it } from 'vitest';
import { messageTextOf } from './parts.ts';

const STUB = 'This message needs an HTML mail reader.';
const encoded = (text) => Buffer.from(text).toString('base64url');
const part = (mimeType, text, more) => ({ mimeType, body: { data: encoded(text) }, ...more });
const [plain, html] = ['text/plain', 'text/html'].map((type) => (text) => part(type, text));
const multi = (kind, ...parts) => ({ mimeType: `multipart/${kind}`, parts });
/** Gmail keeps it apart. Its id here is its content. */
const apart = (mimeType, text, more) => ({ mimeType, body: { attachmentId: encoded(text) }, ...more });
const mailbox = async (_method, route) => ({ data: route.split('/').at(-1) });

const LETTER = Array.from({ length: 30 }, (_, at) => `word${at}`).join(' ');
const INVITATION = [
  'BEGIN:VCALENDAR',
  'METHOD:REQUEST',
  'BEGIN:VTIMEZONE\r\nDTSTART:16010101T030000\r\nEND:VTIMEZONE',
  'BEGIN:VEVENT\r\nSUMMARY:Plan\\, then\r\n  lunch\r\nDTSTART;TZID=Europe/Paris:20270104T100000\r\nUID:1',
  'BEGIN:VALARM\r\nDESCRIPTION:Reminder\r\nEND:VALARM\r\nLOCATION:Room 4\r\nEND:VEVENT',
].join('\r\n');

it.each([
  ['a stub beside HTML', multi('alternative', plain(STUB), html('<p>Code 4821')), 'Code 4821'],
  [
    'a stub in another language',
    multi('alternative', plain('请使用HTML'), html('验证码 4821')),
    '验证码 4821',
  ],
  [
    'a plain part that lacks one figure',
    multi('alternative', plain('You owe'), html('You owe <b>90</b>')),
    'You owe 90',
  ],
  [
    'a plain part that lacks the link',
    multi('alternative', plain('Sign in'), html('<a href="https://a.example/k">Sign in</a>')),
    'Sign in [https://a.example/k]',
  ],
  [
    'a plain part that says it all',
    multi('alternative', plain('Hi *Ana*'), html('Hi <b>Ana</b>')),
    'Hi *Ana*',
  ],
  ['HTML that is only a picture', multi('alternative', plain('Sale'), html('<img src="a.png">')), 'Sale'],
  [
    'HTML that is the stub',
    multi('alternative', plain(LETTER), html('View online')),
    `View online\n\n[The plain-text version differs:]\n${LETTER}`,
  ],
  [
    'HTML that is nested and kept apart',
    multi(
      'mixed',
      multi(
        'alternative',
        plain(STUB),
        multi('related', apart('TEXT/HTML', '<p>Real'), apart('image/png', 'x')),
      ),
    ),
    'Real',
  ],
  [
    'a body that is marked as a file',
    multi('mixed', plain(''), apart('text/html', '<p>Real', { filename: 'body.html' })),
    'Real',
  ],
  [
    'a forwarded message',
    multi('mixed', plain('See below'), {
      mimeType: 'message/rfc822',
      filename: 'old.eml',
      parts: [
        {
          ...multi('alternative', plain(STUB), html('Real')),
          headers: [{ name: 'From', value: 'bo@example.com' }],
        },
      ],
    }),
    'See below\n\n[Forwarded message]\nFrom: bo@example.com\n\nReal',
  ],
  [
    'a forwarded message that is kept whole',
    multi('mixed', apart('message/rfc822', 'Subject: Old\r\nContent-Type: text/html\r\n\r\n<p>Real')),
    '[Forwarded message]\nSubject: Old\n\nReal',
  ],
  [
    'an invitation',
    multi(
      'mixed',
      multi('alternative', plain('Join us'), part('text/calendar', INVITATION)),
      apart('text/calendar', INVITATION, { filename: 'invite.ics' }),
    ),
    'Join us\n\n[Calendar invitation]\nMETHOD:REQUEST\nSUMMARY:Plan, then lunch\nDTSTART;TZID=Europe/Paris:20270104T100000\nLOCATION:Room 4',
  ],
  [
    'a bounce',
    multi('report', plain('Not delivered'), part('message/delivery-status', 'Status: 5.1.1')),
    'Not delivered\n\nStatus: 5.1.1',
  ],
  ['text of another kind', part('text/markdown', '# Real'), '# Real'],
])('the agent reads the real message of %s', async (_name, payload, text) => {
  expect(await messageTextOf(mailbox, 'm', payload)).toBe(text);
});
