const PYTHON_KEYWORDS =
  'False None True and as assert async await break class continue def del elif else except finally for from global if ' +
  'import in is lambda nonlocal not or pass raise return try while with yield';
/** LangChain takes these for its own arguments. */
const TAKEN = new Set([...PYTHON_KEYWORDS.split(' '), 'self', 'config', 'callbacks', 'run_manager']);

/** Whether Pydantic keeps a field of this name as it is. */
export function isModelField(name: string): boolean {
  return !/^(_|model_(config|dump|validate|fields|post_init)|(validate|Config)$)/.test(name);
}

/**
 * New names for the arguments that a Python function cannot have, by their own: `from` becomes `from_`, and
 * `start-date` becomes `start_date_`. Each ends with an underscore.
 */
export function pythonNames(names: string[]): Map<string, string> {
  const taken = new Set(names);
  const renamed = new Map<string, string>();
  for (const name of names.toSorted()) {
    if (/^[a-z]\w*$/i.test(name) && !TAKEN.has(name) && isModelField(name)) continue;
    let other = `${name
      .replace(/\W/g, '_')
      .replace(/^_+/, '')
      .replace(/^(?![a-z])|^(?=model_)/i, 'arg_')
      .slice(0, 56)}_`;
    while (taken.has(other)) other += '_';
    taken.add(other);
    renamed.set(name, other);
  }
  return renamed;
}
