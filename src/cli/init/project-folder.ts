import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { decodeBuffer } from 'encoding-sniffer';
import { parse as parseIni } from 'ini';
import { load as parseYaml } from 'js-yaml';
import { type ParseError, parse as parseJsonc } from 'jsonc-parser';
import { DOMParser } from 'linkedom';
import { parse as parseToml } from 'smol-toml';
import { CliError } from '../exit.ts';

const MAX_BYTES = 20 * 1024 * 1024;

/** A project's files, as people save them. A file that is not there reads as an empty one. */
export class ProjectFolder {
  readonly #path: string;

  constructor(path: string) {
    this.#path = path;
  }

  has(name: string): boolean {
    return statSync(resolve(this.#path, name), { throwIfNoEntry: false })?.isFile() === true;
  }

  text(name: string): string {
    if (!this.has(name)) return '';
    const path = resolve(this.#path, name);
    if (statSync(path).size > MAX_BYTES) throw this.#unreadable(name, 'is larger than 20 MB');
    return decodeBuffer(readFileSync(path), { defaultEncoding: 'utf-8' }).replace(/\r\n?/g, '\n');
  }

  /** Trimmed, without comments and blank lines. */
  lines(name: string): string[] {
    return this.text(name)
      .split('\n')
      .flatMap((line) => line.replace(/(^|\s)#.*/, '').trim() || []);
  }

  json(name: string): Fields {
    return this.#parse(name, 'JSON', (text) => {
      const errors: ParseError[] = [];
      const value = parseJsonc(text, errors, { allowTrailingComma: true });
      if (errors.length > 0) throw new SyntaxError();
      return value;
    });
  }

  toml(name: string): Fields {
    return this.#parse(name, 'TOML', parseToml);
  }

  yaml(name: string): Fields {
    return this.#parse(name, 'YAML', parseYaml);
  }

  ini(name: string): Fields {
    return this.#parse(name, 'INI', parseIni);
  }

  xml(name: string): ReturnType<typeof parseXml> {
    return parseXml(this.text(name));
  }

  #parse(name: string, format: string, parse: (text: string) => unknown): Fields {
    const text = this.text(name);
    try {
      return new Fields(this.lines(name).length > 0 ? parse(text) : undefined);
    } catch {
      // The parser's message quotes the file, which may hold a token.
      throw this.#unreadable(name, `is not valid ${format}`);
    }
  }

  #unreadable(name: string, problem: string): CliError {
    return new CliError(`${resolve(this.#path, name)} ${problem}. Fix it, and run "tollgate init" again.`);
  }
}

const parseXml = (text: string): ReturnType<DOMParser['parseFromString']> =>
  new DOMParser().parseFromString(text, 'text/xml');

/** A value of a parsed file, in which anything may be missing or of another type. */
class Fields {
  readonly #value: unknown;

  constructor(value: unknown) {
    this.#value = value;
  }

  get exists(): boolean {
    return this.#value !== undefined;
  }

  get text(): string | undefined {
    return typeof this.#value === 'string' ? this.#value.trim() : undefined;
  }

  get keys(): string[] {
    return typeof this.#value === 'string' ? [] : Object.keys(Object(this.#value));
  }

  /** The items of a list, or the values of a table. */
  get items(): Fields[] {
    return this.keys.map((key) => this.at(key));
  }

  at(...path: string[]): Fields {
    return new Fields(path.reduce((value, key) => Object(value)[key], this.#value));
  }
}
