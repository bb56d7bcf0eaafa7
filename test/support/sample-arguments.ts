/**
 * Arguments that between them use every parameter of a tool: only the required ones, all of them, and each choice of
 * each enum. `samples` has values by name, for what a schema cannot say. An undefined one is never sent.
 */
export function sampleArguments(tool, samples) {
  function sample(schema, name) {
    if (Object.hasOwn(samples, name)) return samples[name];
    if (schema.anyOf) return sample(schema.anyOf[0]);
    if (schema.enum) return schema.enum[0];
    const type = [schema.type].flat()[0];
    if (type === 'array') return [sample(schema.items)];
    if (type === 'object')
      return schema.properties
        ? fill(schema, Object.keys(schema.properties))
        : { key: sample(schema.additionalProperties) };
    return { integer: 1, number: 1, boolean: true }[type] ?? 'word';
  }
  const fill = ({ properties }, names) =>
    Object.fromEntries(names.map((name) => [name, sample(properties[name], name)]));

  const schema = tool.inputSchema();
  const all = fill(schema, Object.keys(schema.properties));
  const choices = Object.entries(schema.properties).flatMap(([name, property]) =>
    (property.enum ?? []).slice(1).map((value) => ({ ...all, [name]: value })),
  );
  const least = fill(schema, schema.required ?? []);
  return [...(accepts(tool, least) ? [least] : []), all, ...choices];
}

/** Some tools want one of several optional arguments. */
function accepts(tool, args) {
  try {
    return Boolean(tool.prepare(args));
  } catch {
    return false;
  }
}
