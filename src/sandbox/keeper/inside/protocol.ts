// The server copies this folder into every kept sandbox, so it imports nothing from outside it.

/**
 * The server speaks HTTP/2 to the keeper, over the sandbox's standard input and output. Each request is a channel: a
 * stream of bytes both ways, with back-pressure of its own. A command has three, which share an id.
 */
export type ChannelPath = `/${CommandChannel}/${string}` | `/port/${number}`;

export type CommandChannel = 'control' | 'stdio' | 'stderr';

/** In megabytes. Every channel may have a window's worth of data waiting. */
export const SESSION_OPTIONS = { maxSessionMemory: 64 };

export interface Start {
  command: string[];
  cwd: string;
  env: Record<string, string>;
}

/** The server's lines on a control channel. The only answer is the exit code. Closing the channel stops the command. */
export type Order =
  ({ type: 'start' } & Start) | { type: 'resize'; columns: number; rows: number } | { type: 'stop' };
