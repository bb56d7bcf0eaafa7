import type { Argument, Command, Option } from 'commander';
import type { Field } from './surface.ts';

/** A command and those below it, under each of their names. */
export function commandEntries(command: Command, above = ''): [string, Field[]][] {
  const fields = [
    ...command.registeredArguments.map(argumentField),
    ...command.options.flatMap(optionFields),
  ];
  return [command.name(), ...command.aliases()].flatMap((name): [string, Field[]][] => [
    [above + name, fields],
    ...command.commands.flatMap((below) => commandEntries(below, `${above}${name} `)),
  ]);
}

function argumentField(argument: Argument, index: number): Field {
  return {
    side: 'takes',
    path: `argument ${index + 1}`,
    isRequired: argument.required,
    types: valuesOf(argument),
  };
}

function optionFields(option: Option): Field[] {
  const types = [
    ...(option.required ? [] : ['nothing']),
    ...(option.required || option.optional ? valuesOf(option) : []),
  ];
  return [option.long, option.short]
    .filter((flag) => flag !== undefined)
    .map((path, at) => ({ side: 'takes', path, isRequired: option.mandatory && at === 0, types }));
}

function valuesOf({ argChoices, variadic }: Argument | Option): string[] {
  return [
    ...(argChoices?.map((choice) => JSON.stringify(choice)) ?? ['string']),
    ...(variadic ? ['several'] : []),
  ];
}
