// How a tool calls Playwright's server, and what it makes of the answer: Markdown, in sections such as "### Page".

import { z } from 'zod';
import { TollgateError } from '../../base/errors.ts';
import type { JsonObject } from '../../base/json.ts';
import type { RefusedRequest } from '../../engine/toolkit/mcp-server.ts';
import type { CallContext, ToolData } from '../../engine/toolkit/tool.ts';
import { OUTPUT_FOLDER } from './server.ts';

type Answer = { text?: string; refused?: RefusedRequest[] };

interface ServerForm {
  output(): z.ZodObject;
  runOnServer(args: object, context: CallContext): Promise<ToolData>;
}

const HAS_DIALOG = /\]: can be handled by PLAYWRIGHT_BROWSER_HANDLE_DIALOG$/m;
const HAS_NO_TAB = /^No open tabs\./m;
const HAS_FILE_CHOOSER = /^- \[File chooser\]: can be handled by browser_file_upload$/m;
const NO_UPLOADS = '### Events\n- The page asked for a file. This browser cannot upload one.';

/** What the server says of its own files and tools, and what an agent is told in its place. */
const REWORDINGS: [RegExp, string][] = [
  [/(?<=can be handled by )browser_handle_dialog$/gm, 'PLAYWRIGHT_BROWSER_HANDLE_DIALOG'],
  [new RegExp(`^- New console entries: ${OUTPUT_FOLDER}/.*`, 'gm'), '- The console has new messages.'],
  [
    new RegExp(`^- Downloaded file (.*) to "${OUTPUT_FOLDER}/.*`, 'gm'),
    '- $1 is a download, which cannot be read.',
  ],
  [new RegExp(`^(- \\[.*\\]\\()?${OUTPUT_FOLDER}/.*`, 'gm'), 'It is not text, so it cannot be shown.'],
];

function output(): z.ZodObject {
  return z.object({
    text: z.string().optional(),
    attachments: z.array(z.looseObject({})).optional().describe("A screenshot, as MCP's image block."),
    refused: z
      .array(z.object({ host: z.string(), code: z.string(), message: z.string() }))
      .optional()
      .describe('The hosts that the browser was kept from since the last call, each with the rule.'),
  });
}

/** For a tool whose result is the server's answer. */
export function answering(name: string): ServerForm {
  return { output, runOnServer: (args, context) => call(context, name, args) };
}

/** For a tool that may change the page. Its result ends with a snapshot. */
export function showingPage(name: string): ServerForm {
  return {
    output,
    async runOnServer(args, context) {
      const done = await call(context, name, args);
      // While a dialog is open the page cannot be read, and with no tab a snapshot would open one.
      if ([HAS_DIALOG, HAS_NO_TAB].some((sign) => sign.test(done.text ?? ''))) return done;
      // The action has happened, so a snapshot that fails must not make it look as if it had not.
      const page = await call(context, 'browser_snapshot').catch(asMissingSnapshot);
      const both = joined(done, page);
      if ('url' in args) requireAllowed(String(args.url), both);
      return both;
    },
  };
}

async function call(context: CallContext, name: string, args: object = {}): Promise<Answer> {
  const answer: Answer = await context.callServer({ name, arguments: args as JsonObject });
  if (answer.text === undefined) return answer;
  const text = REWORDINGS.reduce((all, [line, said]) => all.replace(line, said), answer.text);
  if (name === 'browser_file_upload' || !HAS_FILE_CHOOSER.test(text)) return { ...answer, text };
  // An open file chooser blocks every other tool. An upload of nothing closes it.
  const { refused } = await call(context, 'browser_file_upload');
  return joined({ ...answer, text: without(text, ['### Modal state']) }, { text: NO_UPLOADS, refused });
}

function asMissingSnapshot(error: unknown): Answer {
  if (!(error instanceof TollgateError)) throw error;
  return { text: `### Snapshot\nThe action was done, but no snapshot could be taken. ${error.message}` };
}

/** The later answer has the newer state of the page. */
function joined(first: Answer, later: Answer): Answer {
  const outdated = ['### Page', '### Open tabs'].filter((title) =>
    sectionsOf(later.text).some(([own]) => own === title),
  );
  const text = [without(first.text, outdated), later.text].filter(Boolean).join('\n');
  const byHost = new Map(
    [first, later].flatMap(({ refused = [] }) => refused.map((each) => [each.host, each])),
  );
  return { text, ...(byHost.size > 0 && { refused: [...byHost.values()] }) };
}

/** Each is its lines, of which the first is its title. */
function sectionsOf(text = ''): string[][] {
  return text.split(/\n(?=### )/).map((section) => section.split('\n'));
}

function without(text: string | undefined, titles: string[]): string {
  return sectionsOf(text)
    .filter(([title = '']) => !titles.includes(title))
    .flat()
    .join('\n');
}

/** To the browser, the proxy's refusal is just a page. `url` may have redirected to the one that was refused. */
function requireAllowed(url: string, { text = '', refused = [] }: Answer): void {
  if (!/^- HTTP status: 403/m.test(text)) return;
  const { hostname } = new URL(/^- Page URL: (\S+)/m.exec(text)?.[1] ?? url);
  const refusal = refused.find(({ host }) => host === hostname);
  if (refusal) throw new TollgateError(refusal.code, refusal.message);
}
