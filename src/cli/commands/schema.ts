import { jsonSchemaOf, type TomlFile } from '../local-server.ts';
import { printJson } from './output.ts';

export function schema(file: TomlFile): void {
  printJson(jsonSchemaOf(file));
}
