import { readJson } from '../base/json.ts';
import type { Session, SessionEvent } from '../client/index.ts';
import { describeOutcome } from './approval-text.ts';
import { counted, dollars, plain, styled } from './terminal.ts';

const LINE_LENGTH = 160;
const RESULT_LINES = 3;

/** An event as readable text. Undefined for an event that adds nothing for the reader. */
export function formatEvent(event: SessionEvent): string | undefined {
  switch (event.type) {
    case 'run.started':
      return `${styled('bold', `> ${event.data.prompt.trim()}`)}\n`;
    case 'setup.step':
      return styled('cyan', plain(event.data.text));
    case 'setup.output':
      return styled('dim', plain(event.data.text).trimEnd());
    case 'sandbox.started':
      return styled(
        'dim',
        `The sandbox is kept until it has been idle for ${event.data.keep_alive_minutes} min.`,
      );
    case 'sandbox.stopped':
      return styled('yellow', `! The sandbox stopped at ${event.created_at}. ${event.data.message}`);
    case 'message':
      return event.data.role === 'assistant' ? plain(event.data.text) : styled('dim', event.data.text);
    case 'tool_use':
      return callsOf(event.data.name, event.data.input)
        .map(([name, input]) => `${styled('cyan', `● ${name}`)} ${styled('dim', oneLine(input))}`)
        .join('\n');
    case 'tool_result':
      return styled(
        event.data.is_error ? 'red' : 'dim',
        `  ↳ ${resultLines(event.data.content).join('\n    ')}`,
      );
    case 'usage':
      return event.data.scope === 'tool_call'
        ? styled(
            'green',
            `  $ ${counted(Math.abs(event.data.count), 'tool call')} ${event.data.count < 0 ? 'taken back' : 'metered'}: ${oneLine([...new Set(event.data.tools)].join(', '))}`,
          )
        : undefined;
    case 'egress.refused': {
      const { expected, method, host, path, message } = event.data;
      return expected
        ? undefined
        : styled('yellow', `✗ The gate refused ${oneLine(`${method} ${host}${path}`)}\n  ${message}`);
    }
    case 'approval.requested':
      return styled(
        'yellow',
        `? ${event.data.tool_slug} waits for approval: tollgate approvals approve ${event.data.id}\n  Read all of it first: tollgate approvals show ${event.data.id}`,
      );
    case 'approval.decided':
      return styled('yellow', `! ${event.data.tool_slug} is ${event.data.status}.`);
    case 'approval.outcome':
      return `! ${describeOutcome(event.data)}`;
    case 'session.tool_call_cap_reached':
      return styled('yellow', `! The session reached its cap of ${counted(event.data.cap, 'tool call')}.`);
    case 'session.budget_reached':
      return styled(
        'yellow',
        `! The session has spent its budget of ${dollars(event.data.budget_usd)}. What is running may finish.`,
      );
    case 'transcript.pruned':
      return styled(
        'yellow',
        `! What was said here was deleted: the server keeps transcripts for ${counted(event.data.retention_days, 'day')}.`,
      );
    case 'run.finished': {
      const { status, error } = event.data;
      return error
        ? `\n${styled(status === 'failed' ? 'red' : 'yellow', `Run ${status}. ${error.message}`)}`
        : `\n${styled('green', 'Run completed.')}`;
    }
    default:
      return undefined;
  }
}

export function formatUsage({ usage, tool_call_cap }: Session): string {
  const tokensIn = usage.input_tokens + usage.cache_read_tokens + usage.cache_write_tokens;
  const lines = [
    `Tool calls  ${usage.tool_calls} of ${tool_call_cap}`,
    `Cost        ${dollars(usage.total_usd)} (tools ${dollars(usage.tool_calls_usd)}, ${usage.sandbox_seconds.toFixed(1)} s of sandbox ${dollars(usage.sandbox_usd)})`,
  ];
  if (tokensIn + usage.output_tokens > 0) {
    lines.push(
      `Tokens      ${tokensIn.toLocaleString('en')} in, ${usage.output_tokens.toLocaleString('en')} out (billed by the model's provider)`,
    );
  }
  return lines.join('\n');
}

/** A batch is shown as the tools in it, since they are what acts on the app. */
function callsOf(name: string, input: unknown): [name: string, input: string][] {
  const { tools, queries, command, file_path, filePath, pattern } = Object(input);
  const shortName = name.replace('mcp__composio__', '');
  if (shortName === 'COMPOSIO_MULTI_EXECUTE_TOOL' && Array.isArray(tools) && tools.length > 0) {
    return tools.map((tool) => [String(tool?.tool_slug), JSON.stringify(tool?.arguments ?? {})]);
  }
  const searches = Array.isArray(queries) ? queries.map((query) => query?.use_case).join('; ') : undefined;
  const summary = [searches, command, file_path, filePath, pattern].find(
    (value) => typeof value === 'string',
  );
  return [[shortName, summary ?? JSON.stringify(input ?? {})]];
}

function resultLines(content: string): string[] {
  const lines = summariseMetaTool(content) ?? content.trim().split('\n');
  const shown = lines.slice(0, RESULT_LINES).map(oneLine);
  return lines.length > RESULT_LINES
    ? [...shown, `… ${counted(lines.length - RESULT_LINES, 'more line')}`]
    : shown;
}

interface MetaToolItem {
  tool_slug?: string;
  primary_tool_slugs?: string[];
  error?: string;
  response?: { data?: { html_url?: string } };
}

/** One line for each item of a search or a batch. Undefined for any other result. */
function summariseMetaTool(content: string): string[] | undefined {
  try {
    const items: MetaToolItem[] = readJson(content).data.results;
    return items.map(({ tool_slug, primary_tool_slugs, error, response }) =>
      primary_tool_slugs
        ? `found ${primary_tool_slugs.join(', ') || 'nothing'}`
        : `${tool_slug}: ${error ?? response?.data?.html_url ?? 'done'}`,
    );
  } catch {
    return undefined;
  }
}

function oneLine(text: string): string {
  const line = text.slice(0, 4 * LINE_LENGTH).replace(/\s+/g, ' ');
  return line.length > LINE_LENGTH ? `${line.slice(0, LINE_LENGTH - 1)}…` : line;
}
