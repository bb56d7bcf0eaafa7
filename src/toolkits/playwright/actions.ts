import { z } from 'zod';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { choice, flag, groups, optional, text, texts } from '../builder/fields.ts';
import { unknownReach } from '../builder/reach.ts';
import { defineTool } from '../builder/tool.ts';
import { answering, showingPage } from './calls.ts';
import { oneElement } from './fields.ts';

/** A click or a key may buy, send or delete. Only the page knows. */
const ACTS_ON_PAGE = { effect: 'any', reach: unknownReach('The page decides what it does.') } as const;

const click = defineTool({
  slug: 'PLAYWRIGHT_BROWSER_CLICK',
  description: 'Click an element in the browser. Returns a snapshot of the page afterwards.',
  isImportant: true,
  keywords: 'button tap mouse',
  examples: 'click the button; click a link in the browser',
  input: () => ({
    ...oneElement(),
    ...optional({
      doubleClick: flag('Click twice.'),
      button: choice(['left', 'right', 'middle'], 'The left one if omitted.'),
      modifiers: z
        .array(z.enum(['Alt', 'Control', 'ControlOrMeta', 'Meta', 'Shift']))
        .describe('Keys to hold.'),
    }),
  }),
  ...ACTS_ON_PAGE,
  ...showingPage('browser_click'),
});

const type = defineTool({
  slug: 'PLAYWRIGHT_BROWSER_TYPE',
  description: 'Type into an input in the browser, in place of what it holds.',
  isImportant: true,
  keywords: 'keyboard textbox',
  examples: 'type into the input box; enter text in the browser',
  input: () => ({
    ...oneElement(),
    text: z.string().describe('What to type.'),
    ...optional({
      submit: flag('Press Enter afterwards.'),
      slowly: flag('Add the text key by key, for a page that reacts to each.'),
    }),
  }),
  ...ACTS_ON_PAGE,
  ...showingPage('browser_type'),
});

const fillForm = defineTool({
  slug: 'PLAYWRIGHT_BROWSER_FILL_FORM',
  description: 'Fill in several inputs of a form in the browser. It does not submit the form.',
  isImportant: true,
  keywords: 'checkbox login signup',
  examples: 'fill in the form on the site; fill out the login form in the browser',
  input: () => ({
    fields: groups('The inputs, in order.', {
      ...oneElement(),
      name: text("The input's label."),
      type: choice(['textbox', 'checkbox', 'radio', 'combobox', 'slider'], 'Its kind.'),
      value: z.string().describe('For a checkbox, "true" or "false". For a combobox, the text of an option.'),
    }),
  }),
  ...ACTS_ON_PAGE,
  ...showingPage('browser_fill_form'),
});

const selectOption = defineTool({
  slug: 'PLAYWRIGHT_BROWSER_SELECT_OPTION',
  description: 'Choose from a dropdown in the browser.',
  keywords: 'combobox pick',
  examples: 'choose from the dropdown; pick an option in the browser',
  input: () => ({ ...oneElement(), values: texts('The value or the text of each option to choose.') }),
  ...ACTS_ON_PAGE,
  ...showingPage('browser_select_option'),
});

const pressKey = defineTool({
  slug: 'PLAYWRIGHT_BROWSER_PRESS_KEY',
  description: 'Press one key in the browser.',
  keywords: 'keyboard keystroke scroll',
  examples: 'press escape; hit enter in the browser; scroll down in the browser',
  input: () => ({ key: text('Such as "Enter", "PageDown", "a" or "Control+a".') }),
  ...ACTS_ON_PAGE,
  ...showingPage('browser_press_key'),
});

const hover = defineTool({
  slug: 'PLAYWRIGHT_BROWSER_HOVER',
  description: "Rest the browser's mouse on an element.",
  keywords: 'mouseover tooltip',
  examples: 'hover over the menu; show the tooltip',
  input: oneElement,
  ...ACTS_ON_PAGE,
  ...showingPage('browser_hover'),
});

const drag = defineTool({
  slug: 'PLAYWRIGHT_BROWSER_DRAG',
  description: 'Drag one element onto another in the browser.',
  keywords: 'mouse',
  examples: 'drag and drop in the browser',
  input() {
    const { target, element } = oneElement();
    return { startTarget: target, startElement: element, endTarget: target, endElement: element };
  },
  ...ACTS_ON_PAGE,
  ...showingPage('browser_drag'),
});

const drop = defineTool({
  slug: 'PLAYWRIGHT_BROWSER_DROP',
  description: 'Drop text on an element in the browser, as if it were dragged in from another program.',
  keywords: 'dropzone',
  examples: 'drop text on the dropzone in the browser',
  input: () => ({
    ...oneElement(),
    data: z.record(z.string(), z.string()).describe('By media type, as in {"text/plain": "hello"}.'),
  }),
  ...ACTS_ON_PAGE,
  ...showingPage('browser_drop'),
});

const handleDialog = defineTool({
  slug: 'PLAYWRIGHT_BROWSER_HANDLE_DIALOG',
  description: 'Accept or dismiss the dialog that blocks the browser.',
  keywords: 'popup modal',
  examples: "accept the browser's confirm dialog; dismiss the javascript popup",
  input: () => ({
    accept: flag('False dismisses it.'),
    promptText: z.string().describe('The answer, if it asks for one.').optional(),
  }),
  ...ACTS_ON_PAGE,
  ...showingPage('browser_handle_dialog'),
});

const evaluate = defineTool({
  slug: 'PLAYWRIGHT_BROWSER_EVALUATE',
  description: "Run a JavaScript function in the browser's page, and get what it returns.",
  keywords: 'dom js',
  examples: 'run javascript in the browser; query the dom',
  input: () => ({
    function: text('Such as "() => document.title", or with a target "(element) => element.href".'),
    ...optional(oneElement()),
  }),
  ...ACTS_ON_PAGE,
  ...answering('browser_evaluate'),
});

export const actionTools: Tool[] = [
  click,
  type,
  fillForm,
  selectOption,
  pressKey,
  hover,
  drag,
  drop,
  handleDialog,
  evaluate,
];
