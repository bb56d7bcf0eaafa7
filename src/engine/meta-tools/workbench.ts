import { z } from 'zod';
import { awaitCell, runCell } from '../workbench/cells.ts';
import { defineMetaTool } from './meta-tool.ts';

const annotations = { destructiveHint: true, openWorldHint: true };
const cell_id = z
  .string()
  .max(100)
  .nullish()
  .describe('Only to wait for a cell that was reported as still running');

export const remoteWorkbench = defineMetaTool({
  slug: 'COMPOSIO_REMOTE_WORKBENCH',
  description:
    'Run Python in a sandbox that keeps its variables and files, to work through a saved result or to run many tools ' +
    'in a loop or in threads. Print only what you need. A cell has a time limit, so split long work. Rely on the standard ' +
    'library alone. These helpers are defined, and each returns (result, error), where error is "" on success: ' +
    'run_composio_tool(tool_slug, arguments) gives {"data": ...}; proxy_execute(method, endpoint, toolkit, ' +
    'query_params=None, body=None, headers=None); web_search(query); invoke_llm(query); upload_local_file(*paths) ' +
    'gives s3_url, and an s3key that any file argument takes as {name, mimetype, s3key}; ' +
    'smart_file_extract(path). Files shared with the user are in /mnt/files.',
  annotations,
  input: z.object({ code_to_execute: z.string(), cell_id }),
  run: (parts, session, { code_to_execute: code, cell_id }, mustAnswerInAMinute) =>
    cell_id
      ? awaitCell(parts, session, cell_id)
      : runCell(parts, session, { language: 'python', code }, mustAnswerInAMinute),
});

export const remoteBash = defineMetaTool({
  slug: 'COMPOSIO_REMOTE_BASH_TOOL',
  description:
    'Run a bash command in the sandbox of COMPOSIO_REMOTE_WORKBENCH, under the same time limit. Each starts in /home/user.',
  annotations,
  input: z.object({ command: z.string(), cell_id }),
  run: (parts, session, { command: code, cell_id }, mustAnswerInAMinute) =>
    cell_id
      ? awaitCell(parts, session, cell_id)
      : runCell(parts, session, { language: 'bash', code }, mustAnswerInAMinute),
});
