import { expect, it } from 'vitest';
import { htmlAsText } from './html-text.ts';

it.each([
  [
    'an empty cell',
    '<table><tr><th>Item<th>Debit<th>Credit<tr><td>Rent due<td>&nbsp;<td><p>90</p><tr><td colspan=2>Total<td>90</table>',
    'Item | Debit | Credit\n\nRent due |  | 90\nTotal |  | 90',
  ],
  [
    'a table that is only layout',
    '<table><tr><td></td><td><p>One</p><p>Two</p></td><td></td></table>',
    'One\n\nTwo',
  ],
  [
    "a picture's description",
    '<a href="https://a.example"><img alt="Pay now"></a><img src="pixel">',
    '[Pay now] [https://a.example]',
  ],
  ['text that is struck out', 'Now <del>90</del> 60', 'Now ~~90~~ 60'],
])('HTML as text keeps the meaning of %s', async (_name, html, text) => {
  expect(await htmlAsText(html)).toBe(text);
});
