// The client's side of the Agent Client Protocol, version 1 (agentclientprotocol.com). It takes one prompt on standard
// input, has the agent work on it, and prints what happens.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { McpServers } from '../../harness.ts';
import { type Line, PRINT, print } from './lines.ts';
import { findUnreachable, listForAgent } from './mcp-servers.ts';
import { ErrorReply, Peer } from './peer.ts';
import { type ToolNames, Transcript, type Update } from './transcript.ts';

export interface RunnerOptions {
  command: string[];
  mcpServers: McpServers;
  toolNames: ToolNames;
  /** How long the agent may take over each answer before the prompt. */
  startSeconds: number;
  /** The agent does nothing with a prompt that starts with "/" and is none of its commands, such as a path. */
  dropsUnknownCommands?: boolean;
  /** To be chosen through the protocol. */
  model?: string | undefined;
  /** The variable that holds the model's key. */
  key?: { variable: string; isRequired: boolean } | undefined;
}

interface Initialized {
  protocolVersion?: unknown;
  agentCapabilities?: {
    loadSession?: boolean;
    mcpCapabilities?: { http?: boolean };
    sessionCapabilities?: { resume?: object };
  };
}

interface Session {
  sessionId: string;
  configOptions?: { id: string; category?: string }[];
  /** What agents had before `configOptions`. */
  models?: object;
}

interface Answer {
  stopReason: string;
  usage?: Partial<
    Record<`${'total' | 'input' | 'output' | 'thought' | 'cachedRead' | 'cachedWrite'}Tokens`, number>
  >;
}

interface PermissionRequest {
  toolCall: { toolCallId: string };
  options: { optionId: string; kind: string }[];
}

const PROTOCOL_VERSION = 1;
const AUTH_REQUIRED = -32000;
const TIME_TO_CANCEL_MS = 500;

const [optionsFile = '', conversationId = ''] = process.argv.slice(2);
const options: RunnerOptions = JSON.parse(readFileSync(optionsFile, 'utf8'));
const { mcpServers, model, key, startSeconds } = options;
const sessionFile = join(homedir(), '.local/state/tollgate', `${conversationId}.acp-session`);
const transcript = new Transcript(options.toolNames);
/** Set once the prompt is sent. Before that, an agent's updates only replay the conversation. */
let promptedSession: string | undefined;
let adapterCountsTokens = false;
let commands: string[] = [];

function handle(method: string, params: unknown): object | undefined {
  if (method === 'session/request_permission') return { outcome: permit(params as PermissionRequest) };
  if (method === 'session/update') {
    const { update } = params as { update: Update };
    if (update.sessionUpdate === 'available_commands_update')
      commands = update.availableCommands.map(({ name }) => name);
    else if (promptedSession) transcript.take(update);
  }
  if (method === PRINT) {
    adapterCountsTokens ||= (params as Line).type === 'usage';
    print(params as Line);
  }
  return undefined;
}

/** Nobody is there to ask. What the environment denies is enforced before the agent asks, or by the proxy. */
function permit({ toolCall, options }: PermissionRequest): object {
  const option =
    options.find(({ kind }) => kind === 'allow_once') ?? options.find(({ kind }) => kind === 'allow_always');
  if (!option) return { outcome: 'cancelled' };
  transcript.take({ ...toolCall, sessionUpdate: 'tool_call_update', status: 'in_progress' });
  return { outcome: 'selected', optionId: option.optionId };
}

async function initialize(agent: Peer): Promise<Initialized> {
  const params = {
    protocolVersion: PROTOCOL_VERSION,
    clientCapabilities: {},
    clientInfo: { name: 'tollgate', version: '1' },
  };
  const reply = await agent.request<Initialized>('initialize', params, startSeconds).catch((error: Error) => {
    const problem = error instanceof ErrorReply ? `refused initialize: ${error.message}.` : error.message;
    throw new Error(
      `${problem} Check that the command speaks the Agent Client Protocol, for which many need a flag such as --acp.`,
    );
  });
  if (reply.protocolVersion !== PROTOCOL_VERSION) {
    throw new Error(
      `speaks version ${JSON.stringify(reply.protocolVersion)} of the Agent Client Protocol. Use one that speaks version ${PROTOCOL_VERSION}.`,
    );
  }
  const [remote] = Object.entries(mcpServers).find(([, server]) => 'url' in server) ?? [];
  if (remote && !reply.agentCapabilities?.mcpCapabilities?.http) {
    throw new Error(
      `cannot use MCP servers over HTTP, such as "${remote}". Remove those from the environment.`,
    );
  }
  return reply;
}

async function openSession(agent: Peer, { agentCapabilities: can }: Initialized): Promise<Session> {
  const params = { cwd: process.cwd(), mcpServers: listForAgent(mcpServers) };
  const startNew = (): Promise<Session> => agent.request('session/new', params, startSeconds);
  const startOver = (why: string): Promise<Session> => {
    const notice = `The agent ${why}, so it starts a new one. The session's files are as they were.`;
    print({ type: 'message', role: 'system', text: notice });
    return startNew();
  };
  if (!existsSync(sessionFile)) return startNew();
  const method = can?.sessionCapabilities?.resume ? 'session/resume' : can?.loadSession && 'session/load';
  if (!method) return startOver('cannot continue a conversation');
  const sessionId = readFileSync(sessionFile, 'utf8');
  try {
    return { ...(await agent.request<object>(method, { ...params, sessionId }, startSeconds)), sessionId };
  } catch (error) {
    if (!(error instanceof ErrorReply) || error.code === AUTH_REQUIRED) throw error;
    return startOver(`could not continue the conversation (${error.message.slice(0, 300)})`);
  }
}

async function chooseModel(agent: Peer, { sessionId, configOptions, models }: Session): Promise<void> {
  const option = configOptions?.find(({ id, category }) => (category ?? id) === 'model');
  if (!option && !models) {
    throw new Error(
      'offers no choice of model. Remove model from the environment, and pass it in command or env.',
    );
  }
  const [method, choice] = option
    ? ['session/set_config_option', { configId: option.id, value: model }]
    : ['session/set_model', { modelId: model }];
  await agent.request(method, { sessionId, ...choice }, startSeconds).catch((error: Error) => {
    throw error instanceof ErrorReply ? new Error(`refused the model "${model}": ${error.message}`) : error;
  });
}

/** Agents differ on whether input includes what was cached, and output the thoughts. The total tells. */
function printUsage(usage: NonNullable<Answer['usage']>): void {
  const { inputTokens = 0, outputTokens = 0, totalTokens = 0 } = usage;
  const [read, written, thoughts] = [
    usage.cachedReadTokens ?? 0,
    usage.cachedWriteTokens ?? 0,
    usage.thoughtTokens ?? 0,
  ];
  const rest = totalTokens - inputTokens - outputTokens;
  const isCacheApart = rest >= read + written && rest !== thoughts;
  const tokens = {
    input_tokens: isCacheApart ? inputTokens : inputTokens - read - written,
    output_tokens: outputTokens + (rest - (isCacheApart ? read + written : 0) >= thoughts ? thoughts : 0),
    cache_read_tokens: read,
    cache_write_tokens: written,
  };
  print({ type: 'usage', tokens });
}

function asTaken(prompt: string): string {
  const [, word] = /^\s*\/(\S*)/.exec(prompt) ?? [];
  const wouldBeDropped = options.dropsUnknownCommands && word !== undefined && !commands.includes(word);
  return wouldBeDropped ? `Request: ${prompt}` : prompt;
}

async function converse(agent: Peer, prompt: string): Promise<Line> {
  const initialized = initialize(agent);
  initialized.catch(() => {});
  const server = await findUnreachable(mcpServers);
  if (server) return { type: 'mcp_server_failed', server };
  const session = await openSession(agent, await initialized);
  if (model) await chooseModel(agent, session);
  const { sessionId } = session;
  mkdirSync(dirname(sessionFile), { recursive: true });
  writeFileSync(sessionFile, sessionId);
  promptedSession = sessionId;
  const answer = await agent.request<Answer>('session/prompt', {
    sessionId,
    prompt: [{ type: 'text', text: asTaken(prompt) }],
  });
  if (answer.usage && !adapterCountsTokens) printUsage(answer.usage);
  return { type: 'stopped', reason: String(answer.stopReason) };
}

function failureOf(error: Error, { lastWords }: Peer): Line {
  if (!(error instanceof ErrorReply)) {
    const printed = lastWords.trim() && ` It printed: ${lastWords.trim()}`;
    return { type: 'failed', message: error.message + printed };
  }
  // Gemini CLI gives the status of the model's API as the code, and that API answers 400 to a wrong key.
  const isAboutKey =
    error.code === 401 ||
    error.message.includes('API_KEY_INVALID') ||
    (error.code === AUTH_REQUIRED && /auth|key|log ?in/i.test(error.message));
  if (isAboutKey) return { type: 'key_rejected', variable: key?.variable };
  return { type: 'failed', message: `failed: ${error.message}` };
}

async function run(): Promise<void> {
  if (key?.isRequired && !process.env[key.variable])
    return print({ type: 'key_rejected', variable: key.variable });
  const agent = new Peer(options.command, handle);
  const stopped = new Promise<Line>((resolve) => {
    process.on('SIGTERM', () => {
      if (promptedSession) agent.notify('session/cancel', { sessionId: promptedSession });
      setTimeout(resolve, promptedSession ? TIME_TO_CANCEL_MS : 0, { type: 'stopped', reason: 'cancelled' });
    });
  });
  const worked = converse(agent, await text(process.stdin)).catch((error: Error) => failureOf(error, agent));
  const end = await Promise.race([worked, stopped]);
  transcript.endMessage();
  print(end);
  await agent.close();
}

await run();
process.stdout.write('', () => process.exit());
