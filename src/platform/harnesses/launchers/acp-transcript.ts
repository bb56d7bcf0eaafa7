import { print } from './acp-lines.ts';

/** How an agent that Tollgate knows names its tools. */
export interface ToolNaming {
  /** From its own names to those that permission rules use. */
  own: Record<string, string>;
  /** An MCP server's tool has this, the server's name, "_" and the tool's name. */
  mcpPrefix: string;
}

interface Block {
  type: string;
  text?: string;
}

interface ToolCall {
  toolCallId: string;
  name?: string;
  title?: string;
  kind?: string;
  status?: string;
  rawInput?: unknown;
  /** opencode gives a command's exit code here. */
  rawOutput?: { metadata?: { exit?: unknown } } | string;
  content?: { type: string; content?: Block; path?: string }[];
}

export type Update =
  | { sessionUpdate: 'agent_message_chunk'; content: Block; messageId?: string; _meta?: { reset?: boolean } }
  | ({ sessionUpdate: 'tool_call' | 'tool_call_update' } & ToolCall)
  | { sessionUpdate: 'available_commands_update'; availableCommands: { name: string }[] };

const TOOLS_BY_KIND = new Map(
  Object.entries({ execute: 'Bash', read: 'Read', edit: 'Edit', search: 'Grep', fetch: 'WebFetch' }),
);

/** Joins the pieces in which an agent reports its work, and prints whole messages, tool calls and results. */
export class Transcript {
  readonly #ownNames: Map<string, string>;
  /** What a name starts with, and what replaces that. The longest comes first. */
  readonly #prefixes: [string, string][];
  readonly #calls = new Map<string, ToolCall & { firstTitle?: string | undefined; isPrinted?: true }>();
  readonly #finished = new Set<string>();
  #text = '';
  #messageId: string | undefined;

  constructor(naming: ToolNaming | undefined, servers: string[]) {
    this.#ownNames = new Map(Object.entries(naming?.own ?? {}));
    this.#prefixes = (naming ? servers : [])
      .toSorted((a, b) => b.length - a.length)
      .map((server) => [`${naming?.mcpPrefix}${server}_`, `mcp__${server}__`]);
  }

  take(update: Update): void {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        // Gemini CLI starts a message over when its stream from the model breaks.
        if (update._meta?.reset) this.#text = '';
        if (update.messageId !== this.#messageId) this.endMessage();
        this.#messageId = update.messageId;
        this.#text += textOf(update.content);
        break;
      case 'tool_call':
        this.#finished.delete(update.toolCallId);
        this.#takeCall(update);
        break;
      case 'tool_call_update':
        if (!this.#finished.has(update.toolCallId)) this.#takeCall(update);
    }
  }

  endMessage(): void {
    if (this.#text.trim()) print({ type: 'message', role: 'assistant', text: this.#text });
    this.#text = '';
  }

  #takeCall(update: ToolCall): void {
    const id = update.toolCallId;
    const changes = Object.fromEntries(Object.entries(update).filter(([, value]) => value !== null));
    const call = { firstTitle: update.title, ...this.#calls.get(id), ...changes, toolCallId: id };
    // Until then, the model may still be writing the call's input.
    if (call.status && call.status !== 'pending' && !call.isPrinted) {
      this.endMessage();
      print({
        type: 'tool_use',
        id,
        name: this.#nameOf(call),
        input: call.rawInput ?? { title: call.title },
      });
      call.isPrinted = true;
    }
    this.#calls.set(id, call);
    if (call.status !== 'completed' && call.status !== 'failed') return;
    this.endMessage();
    print({ type: 'tool_result', tool_use_id: id, content: resultOf(call), is_error: hasFailed(call) });
    this.#calls.delete(id);
    this.#finished.add(id);
  }

  /** An agent that gives no name often has it as a call's first title. */
  #nameOf({ name, firstTitle, kind = '' }: ToolCall & { firstTitle?: string | undefined }): string {
    const own = name ?? firstTitle ?? 'Tool';
    const [prefix, replacement] = this.#prefixes.find(([start]) => own.startsWith(start)) ?? [];
    const ofServer = prefix && replacement + own.slice(prefix.length);
    return this.#ownNames.get(own) ?? ofServer ?? name ?? TOOLS_BY_KIND.get(kind) ?? own;
  }
}

function textOf({ type, text }: Block): string {
  return text ?? `[${type}]`;
}

function resultOf({ content = [], rawOutput }: ToolCall): string {
  const parts = content.map((part) =>
    part.content ? textOf(part.content) : `[${[part.type, part.path].join(' ').trim()}]`,
  );
  if (parts.length > 0 || rawOutput === undefined) return parts.join('\n').trimEnd();
  return typeof rawOutput === 'string' ? rawOutput : JSON.stringify(rawOutput);
}

function hasFailed({ status, rawOutput }: ToolCall): boolean {
  return status === 'failed' || (typeof rawOutput === 'object' && Boolean(rawOutput.metadata?.exit));
}
