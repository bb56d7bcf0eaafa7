import { decodeHTML } from 'entities';

/** As much of a browser as forms need: it keeps cookies and follows redirects. The real one is in the full suite. */
export function newVisitor() {
  const cookies = new Map();

  async function request(url, init = {}) {
    const cookie = Array.from(cookies, (pair) => pair.join('=')).join('; ');
    const reply = await fetch(url, { ...init, redirect: 'manual', headers: { cookie, ...init.headers } });
    for (const line of reply.headers.getSetCookie()) cookies.set(...line.split(';')[0].split(/=(.*)/, 2));
    const location = reply.headers.get('location');
    return {
      url,
      status: reply.status,
      headers: reply.headers,
      text: await reply.text(),
      location: location && new URL(location, url).href,
    };
  }

  /** Stops short of an address that `until` accepts. */
  async function follow(page, until = () => false) {
    return page.location && !until(page.location) ? follow(await request(page.location), until) : page;
  }

  /** Posts the page's form, and follows nothing. */
  function post(page, fields, headers) {
    const hidden = Array.from(
      page.text.matchAll(/type="hidden" name="(\w+)" value="([^"]*)"/g),
      ([, name, value]) => [name, decodeHTML(value)],
    );
    const action = /<form[^>]* action="([^"]+)"/.exec(page.text)?.[1] ?? page.url;
    const body = new URLSearchParams({ ...Object.fromEntries(hidden.reverse()), ...fields });
    return request(new URL(action, page.url).href, { method: 'POST', body, headers });
  }

  const open = async (url) => follow(await request(url));
  return { request, follow, post, open, submit: async (page, fields) => follow(await post(page, fields)) };
}
