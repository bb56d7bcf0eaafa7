// The server copies this folder into every kept sandbox, so it imports nothing from outside it.

/** The name of a channel, which the server opens over the sandbox's standard input and output. A command has three. */
export type ChannelPath = `/${CommandChannel}/${string}` | `/port/${number}`;

export type CommandChannel = 'control' | 'stdio' | 'stderr';

export interface Start {
  command: string[];
  cwd: string;
  env: Record<string, string>;
}

/** The server's lines on a control channel. The only answer is the exit code. Closing the channel stops the command. */
export type Order =
  | ({ type: 'start' } & Start)
  | { type: 'resize'; columns: number; rows: number }
  | { type: 'stop' | 'dismiss' };
