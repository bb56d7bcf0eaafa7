import { type Command, InvalidArgumentError } from 'commander';
import { CliError } from './exit.ts';

export function wholeNumber(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError('Give a whole number, such as 10.');
  return Number(text);
}

export function portNumber(text: string): number {
  const port = /^\d+$/.test(text) ? Number(text) : 0;
  if (port < 1 || port > 65_535)
    throw new InvalidArgumentError('Give one port from 1 to 65535, such as 3000.');
  return port;
}

/** With 0, the system picks a free port. */
export function localPortNumber(text: string): number {
  return text === '0' ? 0 : portNumber(text);
}

export function amount(text: string): number {
  if (!/^\d*\.?\d+$/.test(text)) throw new InvalidArgumentError('Give a number of dollars, such as 0.50.');
  return Number(text);
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** An unset shell variable gives an empty value, which must not be treated as an omitted option. */
export function refuseEmptyValues(command: Command): void {
  const option = command.options.find((each) => command.getOptionValue(each.attributeName()) === '');
  const argument = command.registeredArguments.find(
    (each, index) => each.required && command.args[index] === '',
  );
  const name = option?.long ?? argument?.name();
  if (name) throw new CliError(`The value for ${name} is empty. Give one.`);
}

/** Commander echoes unexpected arguments, which may include a secret typed in the wrong place. */
export function rewordParserError(message: string): string {
  if (message.includes('too many arguments')) {
    return 'error: too many arguments. Put a prompt in quotes. A secret or a token is asked for, or read from standard input.\n';
  }
  if (/unknown option '[^']*\s/.test(message)) {
    return 'error: a prompt that begins with "-" needs "--" before it.\n';
  }
  return message.replace(/(unknown option '[^=']*)=.*'/, "$1'");
}
