import { z } from 'zod';
import type { Tag, Tool } from '../../engine/toolkit/tool.ts';
import { choice, integer, optional, orNull, text } from '../builder/fields.ts';
import { insideAccount, targets, unknownReach } from '../builder/reach.ts';
import { defineTool } from '../builder/tool.ts';
import { answering, showingPage } from './calls.ts';
import { address } from './fields.ts';

/** Loading a page runs its scripts with the browser's cookies, so it is more than a read. */
const LOADS_PAGE: Tag[] = ['updateHint', 'openWorldHint'];
const CHANGES_BROWSER: Tag[] = ['updateHint', 'idempotentHint'];

const navigate = defineTool({
  slug: 'PLAYWRIGHT_BROWSER_NAVIGATE',
  description:
    'Go to an address in a real browser, which runs scripts and keeps cookies. Returns a snapshot of the page, with a ref for each element.',
  isImportant: true,
  keywords: 'chromium headless automate javascript render login',
  examples: 'open it in a browser; go to the address in the browser; load a page that needs javascript',
  tags: LOADS_PAGE,
  input: () => ({ url: address('The address of the page.') }),
  reach: ({ url }) => ({ urls: [url] }),
  ...showingPage('browser_navigate'),
});

const navigateBack = defineTool({
  slug: 'PLAYWRIGHT_BROWSER_NAVIGATE_BACK',
  description: "Go one step back in the history of the browser's tab.",
  keywords: 'previous return',
  examples: "go back in the browser; press the browser's back button",
  tags: LOADS_PAGE,
  reach: unknownReach('It loads whatever page came before.'),
  ...showingPage('browser_navigate_back'),
});

const tabs = defineTool({
  slug: 'PLAYWRIGHT_BROWSER_TABS',
  description: "List the browser's tabs, open one, switch to one, or close one.",
  keywords: 'window popup',
  examples: 'open a new browser tab; switch to the other browser tab',
  tags: LOADS_PAGE,
  input: () => ({
    action: choice(['list', 'new', 'select', 'close'], 'What to do.'),
    ...optional({
      index: integer('The tab to select or close, from 0. Without it, the current tab is closed.', 0),
      url: address('The address for a new tab.'),
      isolatedContext: text('For a new tab: a name. Only tabs with the same name share cookies.'),
    }),
  }),
  reach: ({ url }) => ({ urls: targets(url) }),
  ...showingPage('browser_tabs'),
});

const waitFor = defineTool({
  slug: 'PLAYWRIGHT_BROWSER_WAIT_FOR',
  description: 'Wait until some text shows in the browser or goes away, or for some seconds.',
  keywords: 'loading spinner pause',
  examples: 'wait for the page to finish loading; wait until the spinner is gone',
  tags: ['readOnlyHint', 'openWorldHint'],
  input: () =>
    optional({
      text: text('Wait until this shows.'),
      textGone: text('Wait until this is gone.'),
      time: z.number().positive().max(30).describe('Seconds to wait, or with a text the most to wait.'),
    }),
  ...showingPage('browser_wait_for'),
});

const resize = defineTool({
  slug: 'PLAYWRIGHT_BROWSER_RESIZE',
  description: "Set the size of the browser's window. It starts at 1280 by 720.",
  keywords: 'viewport responsive mobile',
  examples: 'resize the browser window; use a phone-sized viewport',
  tags: CHANGES_BROWSER,
  input: () => ({ width: integer('In pixels.', 1, 8000), height: integer('In pixels.', 1, 8000) }),
  reach: insideAccount,
  ...answering('browser_resize'),
});

const emulateMedia = defineTool({
  slug: 'PLAYWRIGHT_BROWSER_EMULATE_MEDIA',
  description: "Set what the browser tells CSS media queries. Null puts a setting back to the browser's own.",
  keywords: 'theme stylesheet',
  examples: 'put the browser in dark mode; emulate the print stylesheet',
  tags: CHANGES_BROWSER,
  input: () =>
    optional({
      colorScheme: orNull(choice(['light', 'dark'], 'For prefers-color-scheme.')),
      reducedMotion: orNull(choice(['reduce', 'no-preference'], 'For prefers-reduced-motion.')),
      forcedColors: orNull(choice(['active', 'none'], 'For forced-colors.')),
      contrast: orNull(choice(['more', 'no-preference'], 'For prefers-contrast.')),
      media: orNull(choice(['screen', 'print'], 'The media type.')),
    }),
  reach: insideAccount,
  ...answering('browser_emulate_media'),
});

const close = defineTool({
  slug: 'PLAYWRIGHT_BROWSER_CLOSE',
  description: 'Quit the browser, which forgets its tabs and cookies. The next call starts a fresh one.',
  keywords: 'exit reset',
  examples: 'close the browser; start over with a clean browser',
  tags: CHANGES_BROWSER,
  reach: insideAccount,
  ...answering('browser_close'),
});

export const navigationTools: Tool[] = [navigate, navigateBack, tabs, waitFor, resize, emulateMedia, close];
