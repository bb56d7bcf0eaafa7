/** No encoder changes a text of these characters, which is what most keys are. */
const NEVER_ESCAPED = /^[\w.-]*$/;

/** The ways in which a server may write `value` back: as it is or inside base64, and either of those escaped. */
export function formsOf(value: string): string[] {
  const base64Forms = [0, 1, 2].flatMap((offset) => {
    const core = base64Core(value, offset);
    return [core, core.replaceAll('+', '-').replaceAll('/', '_')];
  });
  return [value, ...base64Forms]
    .flatMap((form) =>
      NEVER_ESCAPED.test(form) ? form : [form, ...jsonForms(form), ...urlForms(form), ...htmlForms(form)],
    )
    .filter((form) => form !== '');
}

/** The base64 characters that depend on `value` alone when it starts `offset` bytes into a group of three. */
function base64Core(value: string, offset: number): string {
  const bytes = Buffer.concat([Buffer.alloc(offset), Buffer.from(value)]);
  return bytes.toString('base64').slice(Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3));
}

/** As most JSON encoders write the text, and as PHP, Go, Gson and .NET do. */
function jsonForms(text: string): string[] {
  const json = JSON.stringify(text).slice(1, -1);
  return [
    json,
    json.replaceAll('/', '\\/'),
    json.replace(/[<>&]/g, (character) => `\\u00${hexOf(character)}`),
    json.replace(/[<>&'=]/g, (character) => `\\u00${hexOf(character)}`),
    json.replace(/[<>&'+`]|\\"/g, (match) => `\\u00${hexOf(match.slice(-1)).toUpperCase()}`),
  ];
}

function urlForms(text: string): string[] {
  const url = encodeURIComponent(text);
  const strict = url.replace(/[!'()*]/g, (character) => `%${hexOf(character).toUpperCase()}`);
  return [
    url,
    strict,
    strict.replaceAll('%20', '+'),
    ...[url, strict].map((form) => form.replaceAll('%2F', '/')),
    // As a path is written, by browsers and by Go.
    encodeURI(text),
    url.replace(/%(24|26|2B|3A|3D|40)/g, decodeURIComponent),
    url.replace(/%../g, (code) => code.toLowerCase()),
    new URLSearchParams({ '': text }).toString().slice(1),
    // In a URL that is itself a parameter, as in a redirect to a sign-in page.
    encodeURIComponent(url),
  ];
}

/** As XML and most error pages escape the text, and as the templates of Go, Handlebars and Mustache do. */
function htmlForms(text: string): string[] {
  const xml = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  const html = xml.replaceAll('"', '&quot;');
  const inHex = (character: string): string => `&#x${hexOf(character).toUpperCase()};`;
  return [
    xml,
    html.replaceAll("'", inHex),
    xml.replace(/["'+]/g, (character) => `&#${character.charCodeAt(0)};`),
    html.replace(/['=`]/g, inHex),
    html.replace(/[/=`]/g, inHex).replaceAll("'", '&#39;'),
  ];
}

function hexOf(character: string): string {
  return character.charCodeAt(0).toString(16);
}
