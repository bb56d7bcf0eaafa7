import type { Tool } from '../../engine/toolkit/tool.ts';
import { choice, flag, integer, optional, text } from '../builder/fields.ts';
import { defineTool } from '../builder/tool.ts';
import { answering } from './calls.ts';
import { oneElement } from './fields.ts';

const SINCE_START = 'Since the browser started, and not only since this page was loaded.';

const snapshot = defineTool({
  slug: 'PLAYWRIGHT_BROWSER_SNAPSHOT',
  description: 'See what the browser shows now, as an outline with a ref for each element.',
  isImportant: true,
  keywords: 'accessibility aria',
  examples: 'what does the browser show; get the accessibility tree',
  effect: 'read',
  input: () =>
    optional({
      target: oneElement().target,
      depth: integer('How many levels of the outline to give.'),
      boxes: flag("Add each element's place and size, in pixels."),
    }),
  ...answering('browser_snapshot'),
});

const find = defineTool({
  slug: 'PLAYWRIGHT_BROWSER_FIND',
  description:
    "Locate elements in the browser by their text, with their refs. It is shorter than a large page's snapshot.",
  keywords: 'locator',
  examples: 'locate an element in the browser',
  effect: 'read',
  input: () =>
    optional({
      text: text('Part of the text, in any letter case.'),
      regex: text('In place of text: a pattern, such as "/total: \\d+/i".'),
      maxResults: integer('The most matches to give.'),
    }),
  ...answering('browser_find'),
});

const takeScreenshot = defineTool({
  slug: 'PLAYWRIGHT_BROWSER_TAKE_SCREENSHOT',
  description:
    'Take a screenshot of what the browser shows, or of one element. To act on the page, use a snapshot.',
  isImportant: true,
  keywords: 'capture',
  examples: 'take a screenshot of the page; screenshot the site; show how it looks in the browser',
  effect: 'read',
  input: () =>
    optional({
      ...oneElement(),
      fullPage: flag('The whole page, and not only what fits the window. Not with a target.'),
      type: choice(['png', 'jpeg', 'webp'], 'PNG if omitted.'),
    }),
  ...answering('browser_take_screenshot'),
});

const consoleMessages = defineTool({
  slug: 'PLAYWRIGHT_BROWSER_CONSOLE_MESSAGES',
  description: "See what the page wrote to the browser's console.",
  keywords: 'devtools javascript',
  examples: 'check the browser console; any javascript errors in the console',
  effect: 'read',
  input: () =>
    optional({
      level: choice(['error', 'warning', 'info', 'debug'], 'The least severe to give: "info" if omitted.'),
      all: flag(SINCE_START),
    }),
  ...answering('browser_console_messages'),
});

const networkRequests = defineTool({
  slug: 'PLAYWRIGHT_BROWSER_NETWORK_REQUESTS',
  description: 'See what the browser has requested, each with a number and its status.',
  keywords: 'devtools xhr',
  examples: "show the browser's network traffic; which xhr calls failed",
  effect: 'read',
  input: () =>
    optional({
      filter: text('A pattern that the address must match.'),
      static: flag('Also give the images, fonts and scripts that loaded well.'),
      all: flag(SINCE_START),
    }),
  ...answering('browser_network_requests'),
});

const networkRequest = defineTool({
  slug: 'PLAYWRIGHT_BROWSER_NETWORK_REQUEST',
  description: 'See the headers or the body of one request that the browser made.',
  keywords: 'devtools xhr',
  examples: 'inspect one xhr call in the browser',
  effect: 'read',
  input: () => ({
    index: integer('Its number in PLAYWRIGHT_BROWSER_NETWORK_REQUESTS.'),
    part: choice(
      ['request-headers', 'request-body', 'response-headers', 'response-body'],
      'Only this part.',
    ).optional(),
  }),
  ...answering('browser_network_request'),
});

export const readingTools: Tool[] = [
  snapshot,
  find,
  takeScreenshot,
  consoleMessages,
  networkRequests,
  networkRequest,
];
