// The client's side of the Agent Client Protocol, version 1 (agentclientprotocol.com).
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { McpServers } from '../harness.ts';
import { type Line, PRINT, print } from './acp-lines.ts';
import { findUnreachable, listForAgent } from './acp-mcp-servers.ts';
import { ErrorReply, Peer } from './acp-peer.ts';
import { type ToolNaming, Transcript, type Update } from './acp-transcript.ts';
import { tokensOf, type Usage } from './acp-usage.ts';
import type { LauncherOptions } from './options.ts';

export interface AcpOptions extends Omit<LauncherOptions, 'program'> {
  mcpServers: McpServers;
  /** How long the agent may take over each answer before the prompt. */
  startSeconds: number;
  /** Whether the permissions allow all the tools of a server: for each that a rule names, and for any other. */
  allowsWholeServer: { named: Record<string, boolean>; other: boolean };
  naming?: ToolNaming;
  /** To be chosen through the protocol. */
  model?: string | undefined;
  /** The launcher has the agent keep to it. */
  maxTurns?: number | undefined;
  /** The variable that holds the model's key. */
  key?: { variable: string; isRequired: boolean };
}

interface Agent extends AcpOptions {
  command: string[];
  env?: NodeJS.ProcessEnv;
  /** Asked to cancel, it would drop the whole run from the conversation. So it gets only the signal. */
  forgetsWhatIsCancelled?: true;
  /** Matches a prompt that it would take for one of its commands, and captures the name. */
  commandPattern?: RegExp;
}

interface Capabilities {
  loadSession?: boolean;
  mcpCapabilities?: { http?: boolean };
  sessionCapabilities?: { resume?: object };
}

interface Session {
  sessionId: string;
  configOptions?: { id: string; category?: string }[];
  /** What agents had before `configOptions`. */
  models?: object;
}

interface PermissionRequest {
  toolCall: { toolCallId: string };
  options: { optionId: string; kind: string }[];
}

const PROTOCOL_VERSION = 1;
const AUTH_REQUIRED = -32000;
const TIME_TO_CANCEL_MS = 500;

/** Has the agent work on the prompt of standard input, prints what happens, and ends this process. */
export async function runAgent(agent: Agent): Promise<void> {
  const { key } = agent;
  if (key?.isRequired && !process.env[key.variable]) print({ type: 'key_rejected', variable: key.variable });
  else await new Client(agent).run();
  process.stdout.write('', () => process.exit());
}

/** A message that it throws goes on from the agent's name, as in "The agent offers no choice of model". */
class Client {
  readonly #agent: Agent;
  readonly #peer: Peer;
  readonly #transcript: Transcript;
  readonly #sessionFile: string;
  /** Set once the prompt is sent. Before that, an agent's updates only replay the conversation. */
  #promptedSession: string | undefined;
  #adapterCountsTokens = false;
  #commands: string[] = [];

  constructor(agent: Agent) {
    this.#agent = agent;
    this.#transcript = new Transcript(agent.naming, Object.keys(agent.mcpServers));
    this.#sessionFile = join(homedir(), '.local/state/tollgate', `${agent.conversationId}.acp-session`);
    this.#peer = new Peer(agent.command, (method, params) => this.#handle(method, params), agent.env);
  }

  async run(): Promise<void> {
    const end = await Promise.race([
      this.#converse().catch((error) => this.#failureOf(error)),
      this.#cancelOnSignal(),
    ]);
    this.#transcript.endMessage();
    print(end);
    // An agent that has had the prompt may still be saving the conversation.
    await (this.#promptedSession ? this.#peer.close() : this.#peer.kill());
  }

  async #converse(): Promise<Line> {
    const { mcpServers, model } = this.#agent;
    const prompt = await text(process.stdin);
    const initialized = this.#initialize();
    // It starts while the servers are checked, and its failure is reported after theirs.
    initialized.catch(() => {});
    const server = await findUnreachable(mcpServers);
    if (server) return { type: 'mcp_server_failed', server };
    const session = await this.#openSession(await initialized);
    if (model) await this.#chooseModel(session, model);

    const { sessionId } = session;
    mkdirSync(dirname(this.#sessionFile), { recursive: true });
    writeFileSync(this.#sessionFile, sessionId);
    this.#promptedSession = sessionId;
    const { stopReason, usage } = await this.#peer.request<{ stopReason: unknown; usage?: Usage }>(
      'session/prompt',
      {
        sessionId,
        prompt: [{ type: 'text', text: this.#textToSend(prompt) }],
      },
    );
    if (usage && !this.#adapterCountsTokens) print({ type: 'usage', tokens: tokensOf(usage) });
    const isOwnLimit = stopReason === 'max_turn_requests' && this.#agent.maxTurns === undefined;
    return { type: 'stopped', reason: isOwnLimit ? 'own_limit' : String(stopReason) };
  }

  /** A command can run programs unasked, and an agent may do nothing with what only looks like one, such as a path. */
  #textToSend(prompt: string): string {
    const { commandPattern, hasShell } = this.#agent;
    const [, name] = commandPattern?.exec(prompt) ?? [];
    return name === undefined || (hasShell && this.#commands.includes(name)) ? prompt : `Request: ${prompt}`;
  }

  #ask<Result>(method: string, params: object): Promise<Result> {
    return this.#peer.request(method, params, this.#agent.startSeconds);
  }

  async #initialize(): Promise<Capabilities> {
    const clientInfo = { name: 'tollgate', version: '1' };
    const { protocolVersion, agentCapabilities: can } = await this.#ask<{
      protocolVersion?: unknown;
      agentCapabilities?: Capabilities;
    }>('initialize', { protocolVersion: PROTOCOL_VERSION, clientCapabilities: {}, clientInfo }).catch(
      (error: Error) => {
        const problem = error instanceof ErrorReply ? `refused initialize: ${error.message}.` : error.message;
        // Only an agent that the user's own command starts lacks `naming`.
        if (this.#agent.naming) throw new Error(problem);
        throw new Error(
          `${problem} Check that the command speaks the Agent Client Protocol, for which many need a flag such as --acp.`,
        );
      },
    );
    if (protocolVersion !== PROTOCOL_VERSION) {
      throw new Error(
        `speaks version ${JSON.stringify(protocolVersion)} of the Agent Client Protocol. Use one that speaks version ${PROTOCOL_VERSION}.`,
      );
    }
    const [remote] = Object.entries(this.#agent.mcpServers).find(([, server]) => 'url' in server) ?? [];
    if (remote && !can?.mcpCapabilities?.http) {
      throw new Error(
        `cannot use MCP servers over HTTP, such as "${remote}". Remove those from the environment.`,
      );
    }
    return can ?? {};
  }

  async #openSession(can: Capabilities): Promise<Session> {
    const params = { cwd: process.cwd(), mcpServers: listForAgent(this.#agent.mcpServers) };
    const startOver = (why: string): Promise<Session> => {
      const notice = `The agent ${why}, so it starts a new one. The session's files are as they were.`;
      print({ type: 'message', role: 'system', text: notice });
      return this.#ask('session/new', params);
    };
    if (!existsSync(this.#sessionFile)) return this.#ask('session/new', params);
    const method = can.sessionCapabilities?.resume ? 'session/resume' : can.loadSession && 'session/load';
    if (!method) return startOver('cannot continue a conversation');
    const sessionId = readFileSync(this.#sessionFile, 'utf8');
    try {
      return { ...(await this.#ask<object>(method, { ...params, sessionId })), sessionId };
    } catch (error) {
      if (!(error instanceof ErrorReply) || isAboutKey(error)) throw error;
      return startOver(`could not continue the conversation (${error.message.slice(0, 300)})`);
    }
  }

  async #chooseModel({ sessionId, configOptions, models }: Session, model: string): Promise<void> {
    const option = configOptions?.find(({ id, category }) => (category ?? id) === 'model');
    if (!option && !models) {
      throw new Error(
        'offers no choice of model. Remove model from the environment, and pass it in command or env.',
      );
    }
    const chosen = option
      ? this.#ask('session/set_config_option', { sessionId, configId: option.id, value: model })
      : this.#ask('session/set_model', { sessionId, modelId: model });
    await chosen.catch((error: Error) => {
      throw error instanceof ErrorReply ? new Error(`refused the model "${model}": ${error.message}`) : error;
    });
  }

  #handle(method: string, params: unknown): object | undefined {
    if (method === 'session/request_permission')
      return { outcome: this.#permit(params as PermissionRequest) };
    if (method === 'session/update') {
      const { update } = params as { update: Update };
      if (update.sessionUpdate === 'available_commands_update') {
        this.#commands = update.availableCommands.map(({ name }) => name);
      } else if (this.#promptedSession) this.#transcript.take(update);
    }
    if (method === PRINT && this.#promptedSession) {
      this.#adapterCountsTokens ||= (params as Line).type === 'usage';
      print(params as Line);
    }
    return undefined;
  }

  /** Nobody is there to ask. What the environment denies is stopped before the agent asks, or by the proxy. */
  #permit({ toolCall, options }: PermissionRequest): object {
    const [option] = ['allow_once', 'allow_always'].flatMap((wanted) =>
      options.filter(({ kind }) => kind === wanted),
    );
    if (!option) return { outcome: 'cancelled' };
    this.#transcript.take({ ...toolCall, sessionUpdate: 'tool_call_update', status: 'in_progress' });
    return { outcome: 'selected', optionId: option.optionId };
  }

  #cancelOnSignal(): Promise<Line> {
    return new Promise((resolve) => {
      process.on('SIGTERM', () => {
        const sessionId = this.#promptedSession;
        if (sessionId && !this.#agent.forgetsWhatIsCancelled)
          this.#peer.notify('session/cancel', { sessionId });
        setTimeout(resolve, sessionId ? TIME_TO_CANCEL_MS : 0, { type: 'stopped', reason: 'cancelled' });
      });
    });
  }

  #failureOf(error: Error): Line {
    if (error instanceof ErrorReply) {
      if (isAboutKey(error)) return { type: 'key_rejected', variable: this.#agent.key?.variable };
      return { type: 'failed', message: `failed: ${error.message}` };
    }
    const printed = this.#peer.lastWords.trim();
    return { type: 'failed', message: printed ? `${error.message} It printed: ${printed}` : error.message };
  }
}

/** Some agents give the status of the model's API as the code, and Google's API answers 400 to a wrong key. */
function isAboutKey({ code, message }: ErrorReply): boolean {
  // The protocol's code for a missing sign-in is also JSON-RPC's usual one for any error.
  const needsSignIn = code === AUTH_REQUIRED && /auth|key|log ?in/i.test(message);
  return needsSignIn || code === 401 || message.includes('API_KEY_INVALID');
}
